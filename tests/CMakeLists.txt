find_package(Catch2 3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(reproc++ REQUIRED)
find_package(ZLIB REQUIRED)
include(Catch)

# Tests are compiled without optimisation: they spend their time in the code that they test.
add_compile_options(-O0)
add_compile_definitions("MRSCOPE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "MRSCOPE_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC mrscope_core Catch2::Catch2WithMain PRIVATE reproc++)
mrscope_precompile(test_support <catch2/catch_test_macros.hpp>)

add_executable(core_tests ${core_sources})
target_link_libraries(core_tests
  PRIVATE test_support nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB)
mrscope_precompile(core_tests <catch2/catch_test_macros.hpp>)
add_dependencies(core_tests mrscope)
catch_discover_tests(core_tests)

add_test(NAME "The shipped scenarios hold" COMMAND mrscope check "${PROJECT_SOURCE_DIR}/scenarios")

if(MRSCOPE_GUI)
  add_library(headless STATIC gui/headless.cpp)
  target_link_libraries(headless PUBLIC mrscope_gui)

  file(GLOB gui_sources CONFIGURE_DEPENDS gui/*_test.cpp)
  add_executable(gui_tests ${gui_sources})
  target_link_libraries(gui_tests PRIVATE headless test_support pugixml::pugixml reproc++)
  mrscope_precompile(gui_tests <catch2/catch_test_macros.hpp> gui/headless.hpp)
  add_dependencies(gui_tests mrscope mrscope-gui)
  catch_discover_tests(gui_tests)
  add_subdirectory(fuzz)

  add_executable(window_bench bench/window_bench.cpp)
  target_link_libraries(window_bench PRIVATE headless)
endif()

# A program that links the library would need the same sanitizers.
if(NOT MRSCOPE_SANITIZE)
  add_test(NAME "The C++ job of the docs builds against the installed package"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
      "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/package" "-DGENERATOR=${CMAKE_GENERATOR}"
      "-DMAKE=${CMAKE_MAKE_PROGRAM}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake")
endif()
