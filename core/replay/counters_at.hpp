#pragma once

#include "core/replay/replay.hpp"
#include "core/replay/words.hpp"

namespace mrscope {

/// A simulation has no records to count, so these are all that it has.
constexpr std::array kSimulatedCounters{Counter::kMapOutputMaterializedBytes,
                                        Counter::kReduceShuffleBytes, Counter::kShuffledMaps,
                                        Counter::kMergedMapOutputs};

/// What a task had counted by a moment, and what all tasks had.
Counters counters_at(const Replay& replay, TaskId task, const Moment& moment);
Counters counters_at(const Replay& replay, const Moment& moment);

/// The counters at one moment, with how each came to its value.
class CounterSheet {
 public:
  CounterSheet(const Replay& replay, const Moment& moment);

  const Counters& total() const { return total_; }
  Counters of(TaskId task) const { return counters_at(replay_, task, moment_); }
  /// Such as "6 + 6 + 6 = 18, map by map".
  std::string arithmetic(Counter counter, const Words& words) const;

 private:
  std::string sum_of_tasks(Counter counter, TaskKind kind, const Words& words) const;

  const Replay& replay_;
  Moment moment_;
  Counters of_maps_;
  Counters total_;
};

}  // namespace mrscope
