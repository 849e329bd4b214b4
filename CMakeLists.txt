cmake_minimum_required(VERSION 3.28)
project(mrscope VERSION 0.1.0 LANGUAGES C CXX)

option(MRSCOPE_GUI "Build mrscope-gui, which needs OpenGL" ON)
option(MRSCOPE_TESTS "Build the tests" ON)
set(MRSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Events and options are filled in as far as they are known; the rest have defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(MRSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${MRSCOPE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${MRSCOPE_SANITIZE})
endif()

# Parsing the standard library is most of a file's compile time, so it is done once.
function(mrscope_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <chrono> <filesystem>
    <functional> <map> <memory> <mutex> <optional> <ranges> <span> <string> <variant> <vector>
    <fmt/format.h> ${ARGN})
endfunction()

# Links a program to where companion_program() looks for it. If there is none, PATH is left to serve.
function(mrscope_companion variable name)
  find_program(${variable} ${name} DOC "The ${name} that mrscope starts")
  if(${variable})
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/mrscope/bin")
    file(CREATE_LINK "${${variable}}" "${PROJECT_BINARY_DIR}/lib/mrscope/bin/${name}" SYMBOLIC)
  endif()
endfunction()

add_subdirectory(core)
if(MRSCOPE_GUI)
  add_subdirectory(gui)
endif()
include(assets/install/rules.cmake)
if(MRSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(MRSCOPE_GUI AND MRSCOPE_PYTHON AND NOT MRSCOPE_SANITIZE)
    add_subdirectory(tests/product)
  endif()
endif()
