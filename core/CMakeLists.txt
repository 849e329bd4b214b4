find_package(CLI11 REQUIRED)
find_package(Crc32c REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(libdeflate REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(simdutf REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/assets/*.toml" "${PROJECT_SOURCE_DIR}/core/jobs/*"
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
target_include_directories(mrscope_core PUBLIC "${PROJECT_SOURCE_DIR}")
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
