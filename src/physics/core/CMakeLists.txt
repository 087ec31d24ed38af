find_package(glm REQUIRED)
find_package(Threads REQUIRED)
carom_module(core USES $<BUILD_INTERFACE:glm::glm> Threads::Threads)
carom_wide_sources(carom_core)
