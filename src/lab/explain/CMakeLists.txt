find_package(fmt REQUIRED)
carom_module(explain USES carom_scene PRIVATE fmt::fmt)

# GCC 12 sees an overlap in "literal" + std::string that is not there.
target_compile_options(carom_explain PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
