file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cpp$")
add_library(fuzz_targets STATIC ${sources})
target_link_libraries(fuzz_targets PUBLIC headless PRIVATE ZLIB::ZLIB)
mrscope_precompile(fuzz_targets)

target_sources(gui_tests PRIVATE ${tests})
target_link_libraries(gui_tests PRIVATE fuzz_targets)

# Only clang has libFuzzer. `./run fuzz` builds this.
add_executable(mrscope-fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(mrscope-fuzz PRIVATE fuzz_targets)
target_link_options(mrscope-fuzz PRIVATE -fsanitize=fuzzer)
