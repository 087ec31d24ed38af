# It measures time, so it is run by hand and is no test. docs/window-internals.md has its figures.
add_executable(window_cost EXCLUDE_FROM_ALL window_cost.cpp)
target_link_libraries(window_cost PRIVATE carom_ui)
set_target_properties(window_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
carom_compile_options(window_cost)
