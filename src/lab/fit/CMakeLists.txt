find_package(Eigen3 REQUIRED NO_MODULE)
carom_module(fit USES carom_tracks carom_session PRIVATE Eigen3::Eigen)
# Without SIMD, sums are taken in one order on every instruction set.
set_source_files_properties(least_squares.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE)
