# Scenes, and what is done with them. Nothing here draws. Each folder uses only those before it.
add_subdirectory(text)
add_subdirectory(scene)
add_subdirectory(study)
add_subdirectory(session)
add_subdirectory(edit)
add_subdirectory(document)
add_subdirectory(explain)
add_subdirectory(check)
