# Run in the build folder. It gathers the files in the folder `name`, and makes the ZIP and the installer of that.

set(build ${CMAKE_CURRENT_BINARY_DIR})
set(folder ${build}/${name})
file(REMOVE_RECURSE ${folder})
file(COPY ${build}/carom.exe ${build}/carom.com ${build}/ports/third-party-notices.txt ${source}/README.md
    ${source}/docs DESTINATION ${folder} PATTERN carom.1 EXCLUDE PATTERN __pycache__ EXCLUDE)
file(COPY ${source}/shaders ${source}/scenes DESTINATION ${folder}/data)
file(COPY ${fonts} DESTINATION ${folder}/data/assets/fonts)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${name}.zip --format=zip ${name} COMMAND_ERROR_IS_FATAL ANY)

# The uninstaller removes these by name, so whatever the user has put beside them stays.
file(GLOB_RECURSE entries LIST_DIRECTORIES true RELATIVE ${folder} ${folder}/*)
list(REVERSE entries) # a folder after what it holds
foreach(entry IN LISTS entries)
    string(REPLACE "/" "\\" installed "$INSTDIR/${entry}")
    if(IS_DIRECTORY ${folder}/${entry})
        string(APPEND removals "RMDir \"${installed}\"\n")
    else()
        string(APPEND removals "Delete \"${installed}\"\n")
    endif()
endforeach()
file(WRITE ${build}/ports/removals.nsh "${removals}")
execute_process(COMMAND ${makensis} -V2 -WX -DFOLDER=${folder} -DMADE=${build}/ports -DVERSION=${version}
    ${CMAKE_CURRENT_LIST_DIR}/installer.nsi COMMAND_ERROR_IS_FATAL ANY)
message("Made ${folder}.zip and ${folder}-setup.exe")
