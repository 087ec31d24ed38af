# shellcheck shell=bash
# The Debian and Ubuntu packages that Carom needs, and a function that installs those that are missing.

# shellcheck disable=SC2034  # the scripts that source this file use them
{
    build_packages=(g++ cmake ninja-build pkg-config libsdl2-dev libimgui-dev libstb-dev libglm-dev python3-glad
        nlohmann-json3-dev libcli11-dev libfmt-dev libeigen3-dev libpugixml-dev fonts-inter libfontconfig-dev libx11-dev
        libgl1-mesa-dri libegl1 libegl-mesa0 libgl1)
    test_packages=(libgtest-dev xvfb xauth xdotool x11-utils x11-xkb-utils ffmpeg git python3 gcc mono-mcs nodejs)
    web_packages=(libfast-float-dev)
    web_test_packages=(chromium python3)
    bench_packages=(g++ pkg-config nlohmann-json3-dev libbullet-dev)
    windows_packages=(g++-mingw-w64-x86-64-posix nsis librsvg2-bin icoutils)
    windows_test_packages=(wine64 xvfb xdotool libgl1 libgl1-mesa-dri python3)
    lint_packages=(clang libclang-rt-dev clang-format clang-tidy shellcheck pyflakes3 mypy mono-mcs nodejs eslint node-typescript)
}

install_missing() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Carom needs the like of: $*"
        return
    fi
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Carom needs these packages, and will now install them with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}
