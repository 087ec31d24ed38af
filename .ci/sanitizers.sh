# shellcheck shell=bash
# What the scripts that run under sanitizers share.

# Builds targets in a folder. Arguments: FOLDER SANITIZERS FLAGS TARGET... Clang does it in half of GCC's time.
build_sanitized() {
    CC=clang CXX=clang++ cmake -S . -B "$1" -G Ninja -DCAROM_TESTS=ON -DCMAKE_UNITY_BUILD=ON -DCAROM_SANITIZE="$2" \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$3" -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
    cmake --build "$1" --target "${@:4}" --parallel "$(nproc)"
}

# The sanitizers cannot start under the widest address randomisation of newer kernels.
run_sanitized() {
    local fixed_addresses=(setarch "$(uname -m)" -R)
    "${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
    "${fixed_addresses[@]}" "$@"
}
