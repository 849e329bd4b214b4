include(dependencies.cmake)
mrscope_companion(MRSCOPE_PYTHON python3)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/assets/*.toml" "${PROJECT_SOURCE_DIR}/assets/*.css"
  "${PROJECT_SOURCE_DIR}/core/jobs/*"
  "${PROJECT_SOURCE_DIR}/core/external/*.py" "${PROJECT_SOURCE_DIR}/core/cli/starter/*"
  "${PROJECT_SOURCE_DIR}/scenarios/demo.toml")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}"
    -DOUTPUT=embedded_files.cpp -P "${CMAKE_CURRENT_SOURCE_DIR}/base/embed.cmake"
  DEPENDS base/embed.cmake ${embedded_paths}
  VERBATIM)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp"
  PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$")
add_library(mrscope_core STATIC ${sources} embedded_files.cpp)
target_include_directories(mrscope_core PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:include/mrscope>")
target_compile_features(mrscope_core PUBLIC cxx_std_23)
target_include_directories(mrscope_core SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(mrscope_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE CLI11::CLI11 Crc32c::crc32c hwy::hwy hwy::hwy_contrib ICU::uc
    libdeflate::libdeflate_shared nlohmann_json::nlohmann_json pugixml::pugixml simdjson::simdjson
    simdutf::simdutf tomlplusplus::tomlplusplus ZLIB::ZLIB zstd::libzstd_shared)
mrscope_precompile(mrscope_core)

# Optimising the flag parser would only lengthen the first build.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "MRSCOPE_VERSION=\"${PROJECT_VERSION}\"")

add_executable(mrscope cli/main.cpp)
target_link_libraries(mrscope PRIVATE mrscope_core)

# The programs find the course beside their bin folder.
# Its last lesson has the sort experiment as its base.
set(share "${PROJECT_BINARY_DIR}/share/mrscope")
set(scenarios "${PROJECT_SOURCE_DIR}/scenarios")
file(GLOB_RECURSE course_files CONFIGURE_DEPENDS
  "${scenarios}/lessons/*" "${scenarios}/sort-experiment/*")
add_custom_command(OUTPUT course.stamp
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${share}/lessons"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${scenarios}/lessons" "${share}/lessons"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory
    "${scenarios}/sort-experiment" "${share}/sort-experiment"
  COMMAND "${CMAKE_COMMAND}" -E touch course.stamp
  DEPENDS "${scenarios}/lessons" ${course_files}
  VERBATIM)
add_custom_target(course DEPENDS course.stamp)
add_dependencies(mrscope_core course)

# find_package(mrscope) works on an installed copy, and on the build folder.
include(CMakePackageConfigHelpers)
set_target_properties(mrscope_core PROPERTIES EXPORT_NAME mrscope)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS mrscope_core EXPORT mrscope ARCHIVE DESTINATION lib)
install(DIRECTORY . DESTINATION include/mrscope/core FILES_MATCHING PATTERN "*.hpp"
  PATTERN java EXCLUDE PATTERN starter EXCLUDE)
install(EXPORT mrscope NAMESPACE mrscope:: FILE mrscope-targets.cmake DESTINATION lib/cmake/mrscope)
export(EXPORT mrscope NAMESPACE mrscope:: FILE "${PROJECT_BINARY_DIR}/mrscope-targets.cmake")
configure_file(mrscope-config.cmake.in "${PROJECT_BINARY_DIR}/mrscope-config.cmake" @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/mrscope-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/mrscope-config.cmake"
  "${PROJECT_BINARY_DIR}/mrscope-config-version.cmake" dependencies.cmake
  DESTINATION lib/cmake/mrscope)
configure_file(dependencies.cmake "${PROJECT_BINARY_DIR}/dependencies.cmake" COPYONLY)
