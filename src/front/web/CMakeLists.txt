# The application in a browser. The sources here stand in for the desktop's window, loop and file dialog.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(carom ${sources} ../app/application.cpp ../app/event_queue.cpp ../app/keyboard.cpp)
target_link_libraries(carom PRIVATE carom_ui)
carom_compile_options(carom)
set_source_files_properties(../ui/files/file_browser.cpp TARGET_DIRECTORY carom_ui PROPERTIES HEADER_FILE_ONLY ON)

# The page puts its own functions in the place of these empty ones. Naming them keeps any other missing function an error.
file(STRINGS page.hpp declarations REGEX " page_[a-z_]+\\(")
string(REGEX MATCHALL "page_[a-z_]+" imports "${declarations}")
list(APPEND imports turns_are_possible turn_begin turn_end)
list(JOIN imports ": () => {}, " imports)
set(library ${CMAKE_CURRENT_BINARY_DIR}/imports.js)
file(CONFIGURE OUTPUT ${library} CONTENT "addToLibrary({@imports@: () => {}});\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.hpp)

target_link_options(carom PRIVATE --no-entry --js-library=${library} -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
    -sEXPORTED_FUNCTIONS=_free -sEXPORTED_RUNTIME_METHODS=ENV,FS,GL,UTF8ToString,stringToNewUTF8,stackSave,stackRestore)
