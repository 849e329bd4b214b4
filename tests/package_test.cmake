# Installs mrscope into WORK, and builds and runs the C++ job of docs/own-jobs.md against that copy.
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${WORK}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(extract language file)
  file(READ "${SOURCE}/docs/own-jobs.md" page)
  string(REGEX MATCH "```${language}\n([^`]*)```" block "${page}")
  file(WRITE "${WORK}/${file}" "${CMAKE_MATCH_1}")
endfunction()

file(REMOVE_RECURSE "${WORK}")
extract(cpp lengths.cpp)
extract(cmake CMakeLists.txt)
file(WRITE "${WORK}/words.txt" "to be\nor\nnot\nto be\n")

run("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${WORK}/installed" OUTPUT_QUIET)
run("${CMAKE_COMMAND}" -S . -B build -G "${GENERATOR}" "-DCMAKE_MAKE_PROGRAM=${MAKE}"
  "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_PREFIX_PATH=${WORK}/installed")
run("${CMAKE_COMMAND}" --build build)
run(build/lengths words.txt out --mappers 2)
run(installed/bin/mrscope why out 5)

file(READ "${WORK}/out/part-r-00000" output)
if(NOT output STREQUAL "2\t1\n3\t1\n5\t2\n")
  message(FATAL_ERROR "The job wrote:\n${output}")
endif()
file(REMOVE_RECURSE "${WORK}")
