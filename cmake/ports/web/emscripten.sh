# shellcheck shell=bash
# Finds Emscripten, or installs it from conda-forge into $port_cache and puts it on the PATH. Source sources.sh first.

emscripten_version=4.0.9
binaryen_version=121 # the one that comes with this Emscripten is too old for its output

# Gives the package a folder of its own, named NAME-VERSION.
install_from_conda_forge() {
    # shellcheck disable=SC2154  # sources.sh sets it
    local folder=$port_cache/$1-$2 installer
    [[ -e $folder/installed ]] && return
    if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "The browser build needs Emscripten 4 or later, and there is no such emcc on the PATH. Put one there," \
            "or install micromamba, mamba or conda, with which this script can fetch it from conda-forge." >&2
        return 1
    fi
    echo "Installing $1 $2 into $folder"
    rm -rf "$folder" # an install that was broken off
    "$installer" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$1=$2"
    touch "$folder/installed"
}

has_own_emscripten() {
    local version
    version=$(emcc -dumpversion 2>/dev/null) && ((${version%%.*} >= 4))
}

prepare_emscripten() {
    has_own_emscripten && return
    mkdir -p "$port_cache"
    install_from_conda_forge emscripten $emscripten_version
    install_from_conda_forge binaryen $binaryen_version
    export EM_BINARYEN_ROOT=$port_cache/binaryen-$binaryen_version
    export PATH=$port_cache/emscripten-$emscripten_version/bin:$PATH
    export EMCC_SKIP_SANITY_CHECK=1
}
