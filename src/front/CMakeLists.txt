# What a person sees and types. Each folder uses only those before it.
add_subdirectory(render)
add_subdirectory(view)
add_subdirectory(ui)
add_subdirectory(cli)
add_subdirectory(app)
