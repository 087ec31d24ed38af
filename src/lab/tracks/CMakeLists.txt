find_package(pugixml REQUIRED)
carom_module(tracks USES carom_scene PRIVATE pugixml::pugixml)
set_source_files_properties(tracker_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
