#include "core/replay/lineage.hpp"

#include <unicode/uchar.h>

#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

using event::Place;

Lineage::InTask follow_in_task(const Trace& trace, TaskId task, std::string_view key) {
  Lineage::InTask found{task};
  const auto lines = trace.of<event::Line>(task);
  auto line = lines.begin();
  for (const event::Record& record : trace.of<event::Record>(task)) {
    if (record.place == Place::kOutput || record.group_key() != key) {
      continue;
    }
    found.records.by_place[static_cast<std::size_t>(record.place)].push_back(&record);
    if (record.place == Place::kEmitted) {
      line = std::find_if(line, lines.end(),
                          [&](const event::Line& each) { return each.line >= record.at; });
      if (line != lines.end() && line->line == record.at &&
          (found.lines.empty() || found.lines.back() != &*line)) {
        found.lines.push_back(&*line);
      }
    }
  }
  // A reducer may write any key, so its output belongs to the call that wrote it.
  for (const event::Record& record : trace.of<event::Record>(task)) {
    if (record.place == Place::kOutput &&
        !found.records.at(Place::kReduceInput, record.at).empty()) {
      found.records.by_place[static_cast<std::size_t>(Place::kOutput)].push_back(&record);
    }
  }
  return found;
}

void add_steps(const Replay& replay, const Lineage::InTask& seen,
               std::vector<std::int64_t>& steps) {
  const auto add = [&](StepKind kind, std::int64_t index) {
    const std::optional<std::int64_t> step = replay.story().number_of(seen.task, kind, index);
    if (step && (steps.empty() || steps.back() != *step)) {
      steps.push_back(*step);
    }
  };
  const TaskRecords* const all = replay.records(seen.task);
  for (const event::Record* record : seen.records.at(Place::kEmitted)) {
    if (all == nullptr) {
      add(StepKind::kFill, record->spill);
    } else {
      const Records emitted = all->at(Place::kEmitted);
      add(StepKind::kEmit, std::ranges::lower_bound(emitted, record) - emitted.begin());
    }
  }
  for (const event::Record* record : seen.records.at(Place::kReduceInput)) {
    add(StepKind::kCall, record->at);
  }
}

std::u32string bare_letters(std::string_view key) {
  std::u32string letters;
  while (!key.empty()) {
    if (const int character = take_character(key); u_isalnum(character) != 0) {
      letters.push_back(u_foldCase(character, U_FOLD_CASE_DEFAULT));
    }
  }
  return letters;
}

/// The key with the most values of those that differ only in capitals, spaces and punctuation.
std::optional<std::string> key_like(const Trace& trace, std::string_view key) {
  const std::u32string letters = bare_letters(key);
  std::optional<std::string> found;
  std::int64_t most_values = 0;
  for (std::int64_t reducer = 0; reducer < trace.job().reducers && !letters.empty(); ++reducer) {
    for (std::int64_t index = 0; index < trace.call_count(reducer); ++index) {
      const event::ReduceCall& call = trace.call(reducer, index);
      if (call.values > most_values && call.key != key && bare_letters(call.key) == letters) {
        found = call.key;
        most_values = call.values;
      }
    }
  }
  return found;
}

/// The records of the key that the reducers fetched from a map.
Records fetched_from(const Replay& replay, const Lineage::InTask& map) {
  const bool was_merged = replay.story().count(map.task, StepKind::kMerge) > 0;
  return map.records.at(was_merged ? Place::kMerged : Place::kSpilled);
}

struct Totals {
  explicit Totals(const Lineage& lineage) {
    for (const Lineage::InTask& map : lineage.maps) {
      lines += std::ssize(map.lines);
      emitted += std::ssize(map.records.at(Place::kEmitted));
    }
  }

  std::int64_t lines = 0;
  std::int64_t emitted = 0;
};

std::string call_text(const Lineage& lineage, const Lineage::InTask& reducer) {
  return fmt::format("reduce({}, {})", in_quotes(lineage.key),
                     values_text(reducer.records.at(Place::kReduceInput)));
}

void describe_sources(const Replay& replay, const Lineage& lineage, const Words& words,
                      std::int64_t most, const std::function<void(std::string_view)>& write_line) {
  constexpr std::size_t kLongestLine = 120;
  std::vector<const Lineage::InTask*> in_file_order;
  for (const Lineage::InTask& map : lineage.maps) {
    in_file_order.push_back(&map);
  }
  std::ranges::sort(in_file_order, {}, [&](const Lineage::InTask* map) {
    return std::pair(replay.split(map->task.index).input, replay.split(map->task.index).start);
  });
  std::int64_t written = 0;
  for (const Lineage::InTask* map : in_file_order) {
    const std::string file = printable(replay.input_of(map->task.index).name);
    const std::int64_t first_line = replay.first_line_number(map->task.index);
    if (replay.job().opaque_maps) {
      const event::Split& split = replay.split(map->task.index);
      write_line("  " + words("why.source_split", {{"file", file},
                                                   {"start", split.start},
                                                   {"end", split.start + split.length}}));
    }
    for (const event::Line* line : map->lines) {
      if (written++ < most) {
        write_line(fmt::format("  {}:{}  {}", file, first_line + line->line,
                               printable(shortened(line->text, kLongestLine))));
      }
    }
  }
  if (written > most) {
    write_line("  " + words("why.more_sources", {{"lines", words.count(written - most, "line")}}));
  }
}

void describe_map(const Replay& replay, const Lineage::InTask& map, const Words& words,
                  const std::function<void(std::string_view)>& write_line) {
  constexpr std::size_t kMostSpills = 8;
  const TaskRecords& records = map.records;
  write_line("  " +
             words("why.emitted",
                   {{"task", task_name(map.task, words)},
                    {"records", words.count(std::ssize(records.at(Place::kEmitted)), "record")},
                    {"values", values_text(records.at(Place::kEmitted))}}));
  Records spilled = records.at(Place::kSpilled);
  for (std::size_t shown = 0; !spilled.empty() && shown < kMostSpills; ++shown) {
    const Records together = records.at(Place::kSpilled, spilled.front()->at);
    write_line("    " + words("why.spilled",
                              {{"spill", spilled.front()->at}, {"values", values_text(together)}}));
    spilled = spilled.subspan(std::clamp<std::size_t>(together.size(), 1, spilled.size()));
  }
  if (!spilled.empty()) {
    write_line("    " + words("why.later_spills", {{"values", values_text(spilled)}}));
  }
  if (replay.story().count(map.task, StepKind::kMerge) > 0) {
    write_line("    " + words("why.merged", {{"values", values_text(records.at(Place::kMerged))}}));
  }
}

}  // namespace

const Lineage::InTask* Lineage::in(TaskId task) const {
  const std::vector<InTask>& tasks = task.is_map() ? maps : reducers;
  const auto found = std::ranges::lower_bound(tasks, task, {}, &InTask::task);
  return found != tasks.end() && found->task == task ? &*found : nullptr;
}

Lineage follow_key(const Replay& replay, std::string key, const DetailSource& source) {
  Lineage lineage{.key = std::move(key)};
  if (!replay.job().detailed) {
    lineage.rerun = source({.key = lineage.key});
  }
  for (const TaskId task : replay.tasks()) {
    Lineage::InTask seen =
        follow_in_task(lineage.rerun ? *lineage.rerun : replay.trace(), task, lineage.key);
    if (!seen.records.at(task.is_map() ? Place::kEmitted : Place::kReduceInput).empty()) {
      if (lineage.rerun) {
        seen.records.lines = lineage.rerun->of<event::Line>(task);  // it has no others
      }
      add_steps(replay, seen, lineage.steps);
      (task.is_map() ? lineage.maps : lineage.reducers).push_back(std::move(seen));
    }
  }
  if (!lineage.found()) {
    lineage.likely_key = key_like(replay.trace(), lineage.key);
  }
  return lineage;
}

std::pair<std::string, std::string> summarise(const Replay& replay, const Lineage& lineage,
                                              const Words& words) {
  if (lineage.maps.empty()) {
    return {words("why.missing", {{"key", in_quotes(lineage.key)}}),
            lineage.likely_key ? words("why.likely", {{"key", in_quotes(*lineage.likely_key)}})
                               : words("why.missing_why")};
  }
  constexpr std::size_t kLongestCall = 52;
  const Totals totals(lineage);
  std::string headline = words(replay.job().opaque_maps ? "why.summary_splits" : "why.summary",
                               {{"key", in_quotes(lineage.key)},
                                {"records", words.count(totals.emitted, "record")},
                                {"lines", words.count(totals.lines, "line")},
                                {"maps", words.count(std::ssize(lineage.maps), "map")}});
  if (!lineage.reducers.empty() && !replay.job().opaque_reducers) {
    headline +=
        words("why.summary_call",
              {{"call", shortened(call_text(lineage, lineage.reducers.front()), kLongestCall)}});
  }
  return {headline,
          partition_reason(replay.job(), *lineage.maps.front().records.at(Place::kEmitted).front(),
                           words)};
}

void describe(const Replay& replay, const Lineage& lineage, const Words& words,
              std::int64_t most_sources, const std::function<void(std::string_view)>& write_line) {
  constexpr std::size_t kMostOutputs = 20;
  const auto [headline, reason] = summarise(replay, lineage, words);
  write_line(headline);
  if (lineage.maps.empty()) {
    return;
  }
  write_line(words("why.sources"));
  describe_sources(replay, lineage, words, most_sources, write_line);
  write_line(words("stage.map"));
  for (const Lineage::InTask& map : lineage.maps) {
    describe_map(replay, map, words, write_line);
  }
  write_line(words("why.partition"));
  write_line("  " + reason);
  if (lineage.reducers.empty()) {
    return;
  }
  write_line(words("stage.shuffle"));
  for (const Lineage::InTask& map : lineage.maps) {
    if (const Records fetched = fetched_from(replay, map); !fetched.empty()) {
      write_line("  " +
                 words("why.fetched",
                       {{"task", task_name(TaskId::reduce(fetched.front()->partition), words)},
                        {"records", words.count(total_copies(fetched), "record")},
                        {"map", task_name(map.task, words)}}));
    }
  }
  write_line(words("stage.reduce"));
  for (const Lineage::InTask& reducer : lineage.reducers) {
    if (replay.job().opaque_reducers) {
      write_line("  " + words("why.piped",
                              {{"task", task_name(reducer.task, words)},
                               {"values", values_text(reducer.records.at(Place::kReduceInput))}}));
      continue;
    }
    const Records outputs = reducer.records.at(Place::kOutput);
    const auto* const commit = replay.trace().last<event::Commit>(reducer.task);
    const auto tables = replay.trace().all<event::Table>();
    const std::string_view target = !tables.empty()     ? tables.front().name
                                    : commit != nullptr ? commit->file
                                                        : "_temporary";
    write_line("  " + words("why.called",
                            {{"task", task_name(reducer.task, words)},
                             {"call", call_text(lineage, reducer)},
                             {"lines", outputs_text(replay.trace(), std::ssize(outputs), words)},
                             {"file", printable(target)}}));
    for (const event::Record* output : outputs.first(std::min(outputs.size(), kMostOutputs))) {
      write_line("    " + printable_lines(shortened(output_line(*output), 200)));
    }
  }
}

}  // namespace mrscope
