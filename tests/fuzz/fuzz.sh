#!/usr/bin/env bash
# fuzz.sh PREFIX [SECONDS [TARGET...]]: what `./run fuzz` does, in the project's folder, with clang
# on PATH. PREFIX holds the libraries, and the compiler whose standard library they were built with.
set -euo pipefail

prefix=$1 seconds=${2:-300} folder=build/fuzz
targets=("${@:3}")
[ ${#targets[@]} -gt 0 ] || targets=(trace hfile log ifile history lines worker)

if [ ! -f "$folder/build.ninja" ]; then
  gcc=$(dirname "$("$prefix/bin/c++" -print-libgcc-file-name)")
  cmake --preset address -B "$folder" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_C_COMPILER="$prefix/bin/cc" -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_CXX_FLAGS="--gcc-install-dir='$gcc' --sysroot='$("$prefix/bin/c++" -print-sysroot)'" \
    -DCMAKE_CXX_FLAGS_RELEASE="-O0 -g1 -D_GLIBCXX_ASSERTIONS" -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF \
    -DMRSCOPE_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
fi
ninja -C "$folder" -j "$(getconf _NPROCESSORS_ONLN)" mrscope-fuzz

export LSAN_OPTIONS="print_suppressions=0:suppressions='$PWD/tests/support/known_leaks.txt'"
for target in "${targets[@]}"; do
  mkdir -p "$folder/corpus/$target"
  "$folder/bin/mrscope-fuzz" "--$target" "$folder/corpus/$target" -max_total_time="$seconds" \
    -timeout=60 -print_final_stats=1 -print_funcs=0 -artifact_prefix="$folder/$target-"
done
