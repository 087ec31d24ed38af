# shellcheck shell=bash
# What the Windows and browser builds share: the libraries that Debian builds only for itself, in a form that a cross
# compiler can use. They are kept outside the checkout, in $port_cache.

port_cache=${XDG_CACHE_HOME:-$HOME/.cache}/carom

# shellcheck disable=SC2034  # the scripts that source this file use it
port_packages=(cmake ninja-build dpkg-dev xz-utils libstb-dev libglm-dev python3-glad libcli11-dev libeigen3-dev
    fonts-inter)

# Prints a deb-src line for each archive that this machine takes its distribution's own packages from.
source_archives() {
    local field
    # shellcheck disable=SC2016  # apt fills these in
    for field in 'Origin: Debian' 'Origin: Ubuntu'; do
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' "$field"
    done | sort -u
}

# Unpacks source packages into $port_cache/src. apt gets lists of its own, so the machine's stay as they are.
fetch_source_packages() (
    local package missing=() work
    for package in "$@"; do
        [[ -d $port_cache/src/$package ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Fetching the sources of ${missing[*]} into $port_cache/src"
    work=$(mktemp -d "$port_cache/fetch.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    cd "$work" || return
    mkdir -p lists/partial cache parts
    source_archives >sources.list
    if [[ ! -s sources.list ]]; then
        echo "apt knows no archive of Debian or Ubuntu packages. Run apt-get update as root, and try again." >&2
        return 1
    fi
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update --error-on=any
    "${apt[@]}" source --download-only --only-source "${missing[@]}" >/dev/null
    for package in "${missing[@]}"; do
        # apt has checked the files against the archive's signature.
        dpkg-source --no-check --extract "$package"_*.dsc "$package" >/dev/null
        mv "$package" "$port_cache/src/$package"
    done
)

# A cross compiler must not see the rest of /usr/include, which describes this machine's C library.
link_header_libraries() {
    local header
    for header in glm CLI eigen3/Eigen stb; do
        [[ -e $port_cache/include/${header##*/} ]] || ln -sfn "/usr/include/$header" "$port_cache/include/${header##*/}"
    done
}

prepare_port_sources() {
    mkdir -p "$port_cache/src" "$port_cache/include"
    (
        flock 9  # both ports may be built at once
        fetch_source_packages libsdl2 imgui fmtlib pugixml
        link_header_libraries
    ) 9>"$port_cache/lock"
}
