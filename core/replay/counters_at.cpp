#include "core/replay/counters_at.hpp"

#include <fmt/ranges.h>

#include "core/base/numbers.hpp"

namespace mrscope {
namespace {

using enum Counter;

void count_mapping(const Replay& replay, TaskId map, const Moment& moment, Counters& counters) {
  const auto spills = replay.trace().of<event::Spill>(map);
  const std::int64_t spilled = replay.done(map, StepKind::kSpill, moment);
  const std::int64_t filled = replay.done(map, StepKind::kFill, moment);
  for (const event::Spill& spill :
       spills.first(std::min(std::max(spilled, filled), std::ssize(spills)))) {
    counters[kMapOutputRecords] += spill.records_in;
    counters[kMapOutputBytes] += spill.output_bytes;
  }
  for (const event::Spill& spill : spills.first(spilled)) {
    counters[kSpilledRecords] += spill.records;
    counters[kCombineInputRecords] += spill.combined ? spill.records_in : 0;
    counters[kCombineOutputRecords] += spill.combined ? spill.records : 0;
  }
  if (!replay.job().detailed) {
    const bool has_read = replay.all_done(map, StepKind::kFill, moment);
    counters[kMapInputRecords] = has_read ? replay.counters_of(map)[kMapInputRecords] : 0;
    return;
  }
  const std::int64_t emitted = replay.done(map, StepKind::kEmit, moment);
  if (replay.job().reducers > 0) {
    counters[kMapOutputBytes] += replay.emitted_bytes(map.index, emitted) -
                                 replay.emitted_bytes(map.index, counters[kMapOutputRecords]);
  }
  counters[kMapOutputRecords] = emitted;
  counters[kMapInputRecords] = replay.done(map, StepKind::kLine, moment);
}

void count_reducing(const Replay& replay, TaskId reducer, const Moment& moment,
                    Counters& counters) {
  counters[kShuffledMaps] = replay.done(reducer, StepKind::kFetch, moment);
  counters[kReduceShuffleBytes] = replay.traffic(reducer.index, 0, counters[kShuffledMaps]).bytes;
  if (!replay.all_done(reducer, StepKind::kFetch, moment) ||
      !replay.all_done(reducer, StepKind::kMerge, moment)) {
    return;
  }
  counters[kMergedMapOutputs] = counters[kShuffledMaps];
  counters[kReduceInputGroups] = replay.done(reducer, StepKind::kCall, moment);
  if (counters[kReduceInputGroups] > 0) {
    const event::ReduceCall& call =
        replay.trace().call(reducer.index, counters[kReduceInputGroups] - 1);
    counters[kReduceInputRecords] = call.values_before + call.values;
    counters[kReduceOutputRecords] = call.outputs_before + call.outputs;
    // The last merge reads its records from disk as the calls ask for them.
    counters[kSpilledRecords] = std::min(replay.counters_of(reducer)[kSpilledRecords],
                                         counters[kSpilledRecords] + counters[kReduceInputRecords]);
  }
}

/// A simulation or a history tells no fetch as a step, and may sum a reducer's fetches in one
/// event. Those are spread evenly over its time.
void count_fetches_by_time(const Replay& replay, TaskId reducer, Nanos time, Counters& counters) {
  for (const event::Fetch& fetch : replay.trace().of<event::Fetch>(reducer)) {
    if (fetch.end <= time) {
      counters[kShuffledMaps] += fetch.maps;
      counters[kReduceShuffleBytes] += fetch.bytes;
    } else if (fetch.start < time && fetch.maps > 1) {
      const auto part_of = [&](std::int64_t whole) {
        return static_cast<std::int64_t>(static_cast<double>(whole) *
                                         static_cast<double>(time - fetch.start) /
                                         static_cast<double>(fetch.duration()));
      };
      counters[kShuffledMaps] += part_of(fetch.maps);
      counters[kReduceShuffleBytes] += part_of(fetch.bytes);
    }
  }
}

std::span<const TaskId> tasks_of(const Replay& replay, TaskKind kind) {
  const std::span all(replay.tasks());
  return kind == TaskKind::kMap ? all.first(replay.job().maps) : all.subspan(replay.job().maps);
}

/// This runs in every frame, for up to 110,000 tasks, so those that are at rest take no copy.
Counters sum_at(const Replay& replay, TaskKind kind, const Moment& moment) {
  Counters sum;
  for (const TaskId task : tasks_of(replay, kind)) {
    if (replay.has_finished(task, moment)) {
      sum += replay.counters_of(task);
    } else if (replay.has_begun(task, moment)) {
      sum += counters_at(replay, task, moment);
    }
  }
  return sum;
}

}  // namespace

Counters counters_at(const Replay& replay, TaskId task, const Moment& moment) {
  if (replay.has_finished(task, moment)) {
    return replay.counters_of(task);
  }
  Counters counters;
  if (!replay.has_begun(task, moment)) {
    return counters;
  }
  if (!replay.trace().has_records()) {
    count_fetches_by_time(replay, task, replay.cluster_time(moment), counters);
    return counters;
  }
  const std::int64_t passes = replay.done(task, StepKind::kMerge, moment);
  for (const event::MergePass& pass : replay.trace().of<event::MergePass>(task).first(passes)) {
    counters[kSpilledRecords] += pass.spilled;
    counters[kCombineInputRecords] += pass.combined ? pass.records_in : 0;
    counters[kCombineOutputRecords] += pass.combined ? pass.records : 0;
  }
  (task.is_map() ? count_mapping : count_reducing)(replay, task, moment, counters);
  return counters;
}

Counters counters_at(const Replay& replay, const Moment& moment) {
  return CounterSheet(replay, moment).total();
}

CounterSheet::CounterSheet(const Replay& replay, const Moment& moment)
    : replay_(replay),
      moment_(moment),
      of_maps_(sum_at(replay, TaskKind::kMap, moment)),
      total_(sum_at(replay, TaskKind::kReduce, moment)) {
  total_ += of_maps_;
}

std::string CounterSheet::sum_of_tasks(Counter counter, TaskKind kind, const Words& words) const {
  constexpr std::size_t kMostTerms = 4;
  const std::span<const TaskId> tasks = tasks_of(replay_, kind);
  std::vector<std::string> terms;
  for (const TaskId task : tasks.first(std::min(tasks.size(), kMostTerms))) {
    terms.push_back(format_count(of(task)[counter]));
  }
  if (tasks.size() > kMostTerms) {
    terms.back() = "…";
  }
  return words("sum.of_tasks",
               {{"terms", terms.empty() ? "0" : fmt::to_string(fmt::join(terms, " + "))},
                {"tasks", words.count(std::ssize(tasks), name_of(kind))}});
}

std::string CounterSheet::arithmetic(Counter counter, const Words& words) const {
  constexpr std::int64_t kEmptySegment = 6;
  const std::int64_t value = total_[counter];
  const auto per = [&](Counter divisor) {
    return fmt::format("{:.1f}", static_cast<double>(value) / static_cast<double>(total_[divisor]));
  };
  if (value == 0) {
    const bool is_combiner = counter == kCombineInputRecords || counter == kCombineOutputRecords;
    return words(is_combiner && !replay_.job().combiner ? "sum.no_combiner" : "sum.nothing_yet");
  }
  switch (counter) {
    case kMapOutputBytes:
      return words("sum.bytes_each", {{"records", words.count(total_[kMapOutputRecords], "record")},
                                      {"each", per(kMapOutputRecords)}});
    case kMapOutputMaterializedBytes: {
      if (!replay_.trace().has_records()) {
        break;
      }
      const std::int64_t segments =
          replay_.job().reducers *
          std::ranges::count_if(tasks_of(replay_, TaskKind::kMap), [&](TaskId map) {
            return of(map)[kMapOutputMaterializedBytes] > 0;
          });
      return words("sum.materialized", {{"records", value - (kEmptySegment * segments)},
                                        {"segments", words.count(segments, "segment")}});
    }
    case kCombineOutputRecords:
      return words("sum.combined", {{"in", total_[kCombineInputRecords]},
                                    {"saved", total_[kCombineInputRecords] - value}});
    case kSpilledRecords:
      return words("sum.spilled",
                   {{"written", of_maps_[counter]}, {"read", value - of_maps_[counter]}});
    case kShuffledMaps:
    case kMergedMapOutputs:
      if (value == replay_.job().maps * replay_.job().reducers) {
        return words("sum.product", {{"maps", words.count(replay_.job().maps, "map")},
                                     {"reducers", words.count(replay_.job().reducers, "reduce")}});
      }
      break;
    default:
      break;
  }
  return sum_of_tasks(counter, of_maps_[counter] > 0 ? TaskKind::kMap : TaskKind::kReduce, words);
}

}  // namespace mrscope
