set(physics_modules core collision dynamics solver world api)
set(app_modules text scene session explain check render view ui cli app)

foreach(module IN LISTS physics_modules app_modules)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${module}/CMakeLists.txt AND (CAROM_APP OR module IN_LIST physics_modules))
        add_subdirectory(${module})
    endif()
endforeach()
