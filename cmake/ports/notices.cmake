# A port carries its libraries inside it, so it must carry their licences too.

# Writes them to `output`. More arguments are pairs of a name and a licence file, for what only one port holds.
function(port_notices output)
    set(doc /usr/share/doc)
    set(notices
        "SDL" ${port_sources}/libsdl2/LICENSE.txt
        "Dear ImGui" ${port_sources}/imgui/LICENSE.txt
        "fmt" ${port_sources}/fmtlib/LICENSE.rst
        "pugixml" ${port_sources}/pugixml/LICENSE.md
        "GLM" ${doc}/libglm-dev/copyright
        "CLI11" ${doc}/libcli11-dev/copyright
        "stb" ${doc}/libstb-dev/copyright
        "glad, and the Khronos OpenGL registry" ${doc}/python3-glad/copyright
        "Eigen, unchanged, whose source is at https://eigen.tuxfamily.org" ${doc}/libeigen3-dev/copyright
        "The Inter typeface" ${doc}/fonts-inter/copyright
        ${ARGN}
        "The Mozilla Public License 2.0, which is named above" /usr/share/common-licenses/MPL-2.0
        "The Apache License 2.0, which is named above" /usr/share/common-licenses/Apache-2.0)
    string(REPEAT "=" 79 rule)
    set(text "Carom ${PROJECT_VERSION} includes the following work by others. Each notice is as Debian distributes it.\n")
    while(notices)
        list(POP_FRONT notices name licence_file)
        file(READ ${licence_file} licence)
        string(APPEND text "\n${rule}\n${name}\n${rule}\n\n${licence}")
    endwhile()
    file(WRITE ${output} "${text}")
endfunction()
