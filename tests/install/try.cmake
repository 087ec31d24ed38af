# Uses Carom from outside, in the `way` that is named.

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch}
        RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE out)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN}\nended with ${status}:\n${out}")
    endif()
    set(printed "${out}" PARENT_SCOPE)
endfunction()

function(install_and_move component)
    run(${CMAKE_COMMAND} --install ${build} --component ${component} --prefix ${scratch}/first)
    file(RENAME ${scratch}/first "${scratch}/moved here")
endfunction()

# SDL, ImGui and stb are found through pkg-config, so a build that asked for any of them would fail.
function(run_example)
    run(${CMAKE_COMMAND} -S ${source}/docs/library-example -B example -G ${generator} -DCMAKE_CXX_COMPILER=${compiler}
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON ${ARGN})
    run(${CMAKE_COMMAND} --build example --parallel 2)
    run(example/bounce)
    # From h = 1 m with m = 2 kg and e = 0.8: t = √(2h/g), jₙ = (1 + e) m √(2gh), and (1 − e²) m g h is lost.
    if(NOT printed STREQUAL "t = 0.4515 s, j_n = 15.946 N s, rebound 3.544 m/s\nlost 7.063 J\n")
        message(FATAL_ERROR "the example printed:\n${printed}")
    endif()
endfunction()

file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})

if(way STREQUAL find_package)
    install_and_move(library)
    run_example("-DCMAKE_PREFIX_PATH=${scratch}/moved here" -DCMAKE_DISABLE_FIND_PACKAGE_glm=ON)
elseif(way STREQUAL fetch_content)
    # A repository of its own, so that what is tried is the source as it stands, committed or not.
    file(COPY ${source}/CMakeLists.txt ${source}/cmake ${source}/src DESTINATION ${scratch}/carom)
    set(git ${CMAKE_COMMAND} -E env --unset=GIT_DIR --unset=GIT_INDEX_FILE --unset=GIT_WORK_TREE git -C carom)
    run(${git} init --initial-branch=main)
    run(${git} add .)
    run(${git} -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -m Carom)
    run_example(-DCAROM_GIT_URL=file://${scratch}/carom -DCMAKE_UNITY_BUILD=ON)
else()
    install_and_move(program)
    set(prefix "${scratch}/moved here")
    foreach(file applications/carom.desktop icons/hicolor/scalable/apps/carom.svg man/man1/carom.1.gz)
        if(NOT EXISTS ${prefix}/share/${file})
            message(FATAL_ERROR "share/${file} was not installed")
        endif()
    endforeach()
    set(render ${CMAKE_COMMAND} -E env --unset=DISPLAY --unset=CAROM_DATA_DIR
        ${prefix}/bin/carom render ${prefix}/share/carom/scenes/playground.json --size 64x64 --out ${scratch}/scene.png)
    run(${render})
    # Spoiling an installed shader shows that it, and not the checkout's, is the one in use.
    file(WRITE ${prefix}/share/carom/shaders/box.frag "spoilt")
    execute_process(COMMAND ${render} ERROR_VARIABLE complaint)
    if(NOT complaint MATCHES "box.frag does not compile")
        message(FATAL_ERROR "the installed shaders were not used: ${complaint}")
    endif()
endif()

file(REMOVE_RECURSE ${scratch})
