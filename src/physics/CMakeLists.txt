# The installed library. It needs only GLM. Each folder uses only those before it.
set(physics_modules core collision dynamics solver world api)
foreach(module IN LISTS physics_modules)
    add_subdirectory(${module})
endforeach()
