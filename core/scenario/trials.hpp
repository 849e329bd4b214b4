// The ways in which shake runs a job, and what it means if one of them changes the answer.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mrscope {

struct Cause {
  std::string_view name;
  std::string_view advice;
};

inline constexpr Cause kUnsteady{
    "the job gives another answer when it is run again",
    "A cluster repeats attempts. Use no random numbers, clock, hash() of a string, order of a set "
    "or file that an earlier attempt wrote."};
inline constexpr Cause kValueOrder{
    "the reducer depends on the order of its values",
    "Values reach a reducer in no promised order. Sort them, or make what "
    "matters a part of the key."};
inline constexpr Cause kMapState{
    "the mapper keeps state across records",
    "Each map sees only its own split. Let each line's output depend on that line alone."};
inline constexpr Cause kReduceState{
    "the reducer keeps state across keys, or the partitioner parts keys that belong together",
    "Each reducer sees only its own keys, and may get none. If the job is meant for this number of "
    "reducers, add "
    "--keep-reducers."};
inline constexpr Cause kSmallShare{
    "a task fails when it gets only a part of the input",
    "A map or reducer may get any part, or nothing at all, and must still end well."};
inline constexpr Cause kUnsteadyPartition{
    "the partitioner sends one key to several reducers",
    "It must say the same in every process, and Python's hash() of a string does not."};
inline constexpr Cause kCombiner{
    "the combiner changes the answer",
    "It may run never, once or many times, on any part of a key's values. It must emit what the "
    "mapper emits, and lose nothing: for a mean, a sum and a count."};
inline constexpr Cause kCombinerKey{
    "the combiner changes the key",
    "Its output is not sorted or partitioned again, so it must keep the key that it was given."};
inline constexpr Cause kSeveral{
    "the answer depends on how the job is run",
    "No single change shows it. Compare the two runs to see where they part."};

struct Trial {
  Cause cause;
  /// Splits for each input file, as far as the input allows.
  std::int64_t splits = 1;
  /// 0 leaves them as they are.
  std::int64_t reducers = 0;
  std::int64_t value_order = 0;
  /// About how often each map spills, and so combines. 0 means no combiner.
  std::int64_t spills = 0;
  bool other_hashes = false;
};

/// In an order that makes each trial add one thing to what earlier ones have cleared. `is_slow`
/// leaves out those that only make sure.
std::vector<Trial> plan_trials(bool combines, bool varies_reducers, bool is_slow,
                               std::int64_t seed);

}  // namespace mrscope
