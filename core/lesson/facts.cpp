#include "core/lesson/facts.hpp"

#include <cmath>
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/engine/remarks.hpp"
#include "core/input/splits.hpp"
#include "core/job/put.hpp"
#include "core/lesson/cluster_facts.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/table_state.hpp"
#include "core/trace/attempt_counts.hpp"

namespace mrscope {
namespace {

using event::Place;
using In = Fact::Arguments;
using Run = const Replay&;

/// The first argument, as one of `count` things that are numbered from `first`.
std::int64_t index_in(In in, std::int64_t count, std::string_view noun, std::int64_t first = 0) {
  const double number = number_in(in.front());
  if (number < static_cast<double>(first) || number >= static_cast<double>(first + count)) {
    throw Absent("the run has no {} {}", noun, text_of(in.front()));
  }
  return static_cast<std::int64_t>(number) - first;
}

TaskId map_in(Run run, In in) { return TaskId::map(index_in(in, run.job().maps, "map")); }
TaskId reducer_in(Run run, In in) {
  return TaskId::reduce(index_in(in, run.job().reducers, "reducer"));
}

const TaskRecords& records_of(Run run, TaskId task) {
  if (run.records(task) == nullptr) {
    throw Absent("a run of this size keeps no single records");
  }
  return *run.records(task);
}

const event::Read& read_of(Run run, In in) {
  if (const auto* const read = run.trace().last<event::Read>(map_in(run, in))) {
    return *read;
  }
  throw Absent("map {} did not finish reading", text_of(in.front()));
}

std::int64_t split_end(Run run, TaskId map) {
  return run.split(map.index).start + run.split(map.index).length;
}

/// The lines of all files, in order.
std::vector<const event::Line*> input_lines(Run run) {
  std::vector<const event::Line*> lines;
  for (std::int64_t map = 0; map < run.job().maps; ++map) {
    for (const event::Line& line : records_of(run, TaskId::map(map)).lines) {
      lines.push_back(&line);
    }
  }
  std::ranges::sort(lines, {}, [&](const event::Line* line) {
    return std::pair(run.split(line->task.index).input, line->offset);
  });
  return lines;
}

const event::Line& line_in(Run run, In in) {
  const std::vector<const event::Line*> lines = input_lines(run);
  return *lines[index_in(in, std::ssize(lines), "line", 1)];
}

Value first_cut_line(Run run, In /*none*/) {
  for (std::int64_t number = 1; const event::Line* line : input_lines(run)) {
    if (line->offset + std::ssize(line->text) > split_end(run, line->task)) {
      return figure(number);
    }
    ++number;
  }
  throw Absent("no split's edge cuts a line");
}

Lineage way_of(Run run, In in) {
  return follow_key(run, text_of(in.front()), [](const Focus&) -> std::shared_ptr<const Trace> {
    throw Absent("a run of this size keeps no single records");
  });
}

/// How many records of the key all tasks saw at one place.
Value seen_at(Run run, In in, Place place) {
  const Lineage way = way_of(run, in);
  std::int64_t records = 0;
  for (const Lineage::InTask& task : place < Place::kReduceInput ? way.maps : way.reducers) {
    records += std::ssize(task.records.at(place));
  }
  return figure(records);
}

const event::Record& first_emitted(Run run, In in) {
  const Lineage way = way_of(run, in);
  if (way.maps.empty()) {
    throw Absent("no map emitted the key {}", in_quotes(way.key));
  }
  return *way.maps.front().records.at(Place::kEmitted).front();
}

Lineage::InTask call_of(Run run, In in) {
  const Lineage way = way_of(run, in);
  if (way.reducers.empty()) {
    throw Absent("no reducer got the key {}", in_quotes(way.key));
  }
  return way.reducers.front();
}

Value output_of(Run run, In in) {
  const Lineage::InTask call = call_of(run, in);
  if (call.records.at(Place::kOutput).empty()) {
    throw Absent("nothing was written for the key {}", in_quotes(text_of(in.front())));
  }
  return fields_text(call.records.at(Place::kOutput).front()->value);
}

/// Before any combiner. Of equals, the first in byte order.
Value heaviest_key(Run run, In /*none*/) {
  std::map<std::string_view, std::int64_t> counts;
  for (std::int64_t map = 0; map < run.job().maps; ++map) {
    for (const event::Record* record : records_of(run, TaskId::map(map)).at(Place::kEmitted)) {
      ++counts[record->group_key()];
    }
  }
  if (counts.empty()) {
    throw Absent("no map emitted anything");
  }
  return std::string(
      std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first);
}

const event::Record& output_in(Run run, In in) {
  const std::vector<const event::Record*> lines = output_records(run);
  return *lines[index_in(in, std::ssize(lines), "output line", 1)];
}

Value output_drops(Run run, In /*none*/) {
  const std::vector<const event::Record*> lines = output_records(run);
  return figure(std::ranges::count_if(lines | std::views::pairwise, [](const auto& pair) {
    return std::get<1>(pair)->key < std::get<0>(pair)->key;
  }));
}

std::vector<std::int64_t> loads(Run run) {
  std::vector<std::int64_t> records = run.loads();
  if (records.empty()) {
    throw Absent("the run has no reducer");
  }
  return records;
}

/// The events of one map, or with no argument those of all tasks.
template <class Event>
std::span<const Event> events_of(Run run, In in) {
  return in.empty() ? run.trace().all<Event>() : run.trace().of<Event>(map_in(run, in));
}

Value counter(Run run, In in) {
  const std::string name = text_of(in.front());
  for (const AttemptCount& attempts : count_attempts(run.trace().all<event::Attempt>())) {
    if (attempts.name == name) {
      return figure(attempts.value);
    }
  }
  const auto count = event::counters_of(run.trace().end().counters).find(name);
  // These exist only once something has gone wrong. Any other might be misspelt.
  if (!count && name != kRejectedCounter && name != kCollisionCounter && name != kDroppedCounter) {
    throw Absent("the run has no counter {}", in_quotes(name));
  }
  return figure(count.value_or(0));
}

Value spilled_by(Run run, TaskKind kind) {
  std::int64_t records = 0;
  for (const TaskId task : run.tasks()) {
    records += task.kind == kind ? run.counters_of(task)[Counter::kSpilledRecords] : 0;
  }
  return figure(records);
}

Value input_bytes(Run run, In /*none*/) {
  return figure(std::ranges::fold_left(
      run.trace().all<event::Input>() | std::views::transform(&event::Input::bytes),
      std::int64_t{0}, std::plus()));
}

TableState table_at_end(Run run) {
  if (table_of(run.trace()) == nullptr) {
    throw Absent("the job loaded no table");
  }
  return {run.trace(), INT64_MAX};
}

Value table_steps(Run run, event::TableAction action) {
  return figure(
      std::ranges::count(run.trace().all<event::TableStep>(), action, &event::TableStep::action));
}

// Of the run, and of its input.
constexpr auto kRunFacts = std::to_array<Fact>({
    {"maps", "", [](Run run, In) { return figure(run.job().maps); }},
    {"reducers", "", [](Run run, In) { return figure(run.job().reducers); }},
    {"combiner", "", [](Run run, In) { return figure(run.job().combiner); }},
    {"buffer", "", [](Run run, In) { return figure(run.job().buffer_bytes); }},
    {"seconds", "",
     [](Run run, In) { return figure(static_cast<double>(run.trace().end().end_ns) / 1e9); }},
    {"succeeded", "",
     [](Run run, In) { return figure(run.trace().end().outcome == event::Outcome::kSucceeded); }},
    {"counter", "name", counter},
    {"files", "", [](Run run, In) { return figure(run.trace().all<event::Input>().size()); }},
    {"input_bytes", "", input_bytes},
    {"split_size", "", [](Run run, In) { return figure(split_size(run.trace().settings())); }},
    {"line", "n", [](Run run, In in) { return Value(std::string(line_in(run, in).text)); }},
    {"offset", "n", [](Run run, In in) { return figure(line_in(run, in).offset); }},
    {"map_of_line", "n", [](Run run, In in) { return figure(line_in(run, in).task.index); }},
    {"cut_line", "", first_cut_line},
});

constexpr auto kTaskFacts = std::to_array<Fact>({
    {"split_start", "map",
     [](Run run, In in) { return figure(run.split(map_in(run, in).index).start); }},
    {"split_end", "map", [](Run run, In in) { return figure(split_end(run, map_in(run, in))); }},
    {"first_byte", "map", [](Run run, In in) { return figure(read_of(run, in).first_byte); }},
    {"end_byte", "map", [](Run run, In in) { return figure(read_of(run, in).end_byte); }},
    {"lines", "map", [](Run run, In in) { return figure(read_of(run, in).lines); }},
    {"emits", "map",
     [](Run run, In in) {
       return figure(run.counters_of(map_in(run, in))[Counter::kMapOutputRecords]);
     }},
    {"idle_maps", "",
     [](Run run, In) {
       return figure(std::ranges::count(run.trace().all<event::Read>(), 0, &event::Read::lines));
     }},
    {"spills", "[map]",
     [](Run run, In in) { return figure(events_of<event::Spill>(run, in).size()); }},
    {"combined_merges", "[map]",
     [](Run run, In in) {
       return figure(std::ranges::count(events_of<event::MergePass>(run, in), true,
                                        &event::MergePass::combined));
     }},
    {"spilled_by_maps", "", [](Run run, In) { return spilled_by(run, TaskKind::kMap); }},
    {"spilled_by_reducers", "", [](Run run, In) { return spilled_by(run, TaskKind::kReduce); }},
    {"load", "reducer",
     [](Run run, In in) {
       return figure(run.traffic(reducer_in(run, in).index, 0, INT64_MAX).records);
     }},
    {"calls", "reducer",
     [](Run run, In in) { return figure(run.trace().call_count(reducer_in(run, in).index)); }},
    {"busiest_reducer", "",
     [](Run run, In) {
       const std::vector<std::int64_t> all = loads(run);
       return figure(std::ranges::max_element(all) - all.begin());
     }},
    {"idle_reducers", "", [](Run run, In) { return figure(std::ranges::count(loads(run), 0)); }},
});

constexpr auto kKeyFacts = std::to_array<Fact>({
    {"heaviest_key", "", heaviest_key},
    {"emitted", "key", [](Run run, In in) { return seen_at(run, in, Place::kEmitted); }},
    {"values", "key", [](Run run, In in) { return seen_at(run, in, Place::kReduceInput); }},
    {"outputs", "key", [](Run run, In in) { return seen_at(run, in, Place::kOutput); }},
    {"maps_with", "key", [](Run run, In in) { return figure(way_of(run, in).maps.size()); }},
    {"reducers_with", "key",
     [](Run run, In in) { return figure(way_of(run, in).reducers.size()); }},
    {"hash", "key", [](Run run, In in) { return figure(first_emitted(run, in).hash & INT32_MAX); }},
    {"reducer_of", "key", [](Run run, In in) { return figure(first_emitted(run, in).partition); }},
    {"boundary", "reducer",
     [](Run run, In in) {
       const std::vector<std::string_view>& starts = run.job().boundaries;
       return Value(std::string(starts[index_in(in, std::ssize(starts), "range for reducer", 1)]));
     }},
    {"value_list", "key",
     [](Run run, In in) {
       return Value(values_text(call_of(run, in).records.at(Place::kReduceInput)));
     }},
    {"output", "key", output_of},
    {"output_key", "n", [](Run run, In in) { return Value(fields_text(output_in(run, in).key)); }},
    {"output_value", "n",
     [](Run run, In in) { return Value(fields_text(output_in(run, in).value)); }},
    {"drops", "", output_drops},
});

constexpr auto kTableFacts = std::to_array<Fact>({
    {"regions", "", [](Run run, In) { return figure(table_at_end(run).regions.size()); }},
    {"regions_written", "",
     [](Run run, In) {
       return figure(std::ranges::count_if(table_at_end(run).regions,
                                           [](const auto& region) { return region.cells > 0; }));
     }},
    {"most_puts", "",
     [](Run run, In) {
       return figure(
           std::ranges::max(table_at_end(run).regions, {}, &TableState::Region::puts).puts);
     }},
    {"flushes", "", [](Run run, In) { return table_steps(run, event::TableAction::kFlush); }},
    {"compactions", "",
     [](Run run, In) { return table_steps(run, event::TableAction::kCompaction); }},
    {"log_bytes", "", [](Run run, In) { return figure(table_at_end(run).written.log); }},
    {"flush_bytes", "", [](Run run, In) { return figure(table_at_end(run).written.flushes); }},
    {"compaction_bytes", "",
     [](Run run, In) { return figure(table_at_end(run).written.compactions); }},
    {"bulk_bytes", "", [](Run run, In) { return figure(table_at_end(run).written.bulk); }},
});

}  // namespace

double number_in(const Value& value) {
  const auto* const text = std::get_if<std::string>(&value);
  if (text == nullptr) {
    const double number = std::get<double>(value);
    return std::isfinite(number) ? number : throw Absent("a figure is too large");
  }
  if (const std::optional<double> number = parse_number<double>(*text)) {
    return *number;
  }
  throw Absent("{} is no number", in_quotes(*text));
}

std::string text_of(const Value& value) {
  const auto* const number = std::get_if<double>(&value);
  return number != nullptr ? fmt::to_string((std::round(*number * 100) / 100) + 0.0)  // never -0
                           : std::get<std::string>(value);
}

std::span<const Fact> facts() {
  static const std::vector<Fact> all(
      std::from_range, std::to_array<std::span<const Fact>>(
                           {kRunFacts, kTaskFacts, kKeyFacts, kTableFacts, cluster_facts()}) |
                           std::views::join);
  return all;
}

std::vector<const event::Record*> output_records(const Replay& replay) {
  std::vector<const event::Record*> lines;
  for (const TaskId task : replay.tasks()) {
    lines.append_range(
        records_of(replay, task).at(replay.job().reducers == 0 ? Place::kEmitted : Place::kOutput));
  }
  return lines;
}

}  // namespace mrscope
