# Each uses only those before it.
set(physics_modules core collision dynamics solver world api)
if(CAROM_APP)
    set(app_modules text scene session explain check render view ui cli app)
endif()

foreach(module IN LISTS physics_modules app_modules)
    add_subdirectory(${module})
endforeach()
