#!/usr/bin/env bash
# fuzz.sh [SECONDS [TARGET...]]: what `./run fuzz` does, once it has configured build/fuzz.
set -euo pipefail

seconds=${1:-300} folder=build/fuzz
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(trace hfile log ifile history lines worker)

ninja -C "$folder" -j "$(getconf _NPROCESSORS_ONLN)" mrscope-fuzz

export LSAN_OPTIONS="print_suppressions=0:suppressions='$PWD/tests/support/known_leaks.txt'"
for target in "${targets[@]}"; do
  mkdir -p "$folder/corpus/$target"
  "$folder/bin/mrscope-fuzz" "--$target" "$folder/corpus/$target" -max_total_time="$seconds" \
    -timeout=60 -print_final_stats=1 -print_funcs=0 -artifact_prefix="$folder/$target-"
done
