#include "core/lesson/place.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/lesson/facts.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

using event::TableAction;

struct StepName {
  std::string_view name;
  StepKind kind;
  std::optional<TableAction> action;
};

constexpr auto kStepNames = std::to_array<StepName>({
    {"split", StepKind::kSplit},
    {"line", StepKind::kLine},
    {"emit", StepKind::kEmit},
    {"spill", StepKind::kSpill},
    {"merge", StepKind::kMerge},
    {"fetch", StepKind::kFetch},
    {"call", StepKind::kCall},
    {"commit", StepKind::kCommit},
    {"put", StepKind::kTable, TableAction::kPut},
    {"flush", StepKind::kTable, TableAction::kFlush},
    {"compaction", StepKind::kTable, TableAction::kCompaction},
    {"load", StepKind::kTable, TableAction::kLoad},
});

/// Something that happens among a cluster's nodes.
struct Occurrence {
  std::string_view name;
  bool (*is)(const Happening&);
};

bool is_launch(const Happening& now, event::Cause cause) {
  return now.kind == Happening::Kind::kLaunch && now.attempt->cause == cause;
}

bool is_cut_short(const Happening& now, event::Outcome outcome) {
  return now.kind == Happening::Kind::kEnd && !now.is_finish() && now.attempt->outcome == outcome;
}

constexpr auto kOccurrences = std::to_array<Occurrence>({
    {"launch", [](const Happening& now) { return now.kind == Happening::Kind::kLaunch; }},
    {"finish", [](const Happening& now) { return now.is_finish(); }},
    {"backup", [](const Happening& now) { return is_launch(now, event::Cause::kBackup); }},
    {"retry", [](const Happening& now) { return is_launch(now, event::Cause::kRetry); }},
    {"rerun", [](const Happening& now) { return is_launch(now, event::Cause::kRerun); }},
    {"failure", [](const Happening& now) { return is_cut_short(now, event::Outcome::kFailed); }},
    {"kill", [](const Happening& now) { return is_cut_short(now, event::Outcome::kKilled); }},
    {"copy", [](const Happening& now) { return now.is(event::What::kFetched); }},
    {"failed fetch", [](const Happening& now) { return now.is(event::What::kFetchFailed); }},
    {"death",
     [](const Happening& now) {
       return now.is(event::What::kNodeDied) || now.is(event::What::kNodeRestarted);
     }},
});

constexpr auto kOrdinals =
    std::to_array<std::string_view>({"first", "second", "third", "fourth", "fifth", "last"});

/// Steps in a row: the first, and how many.
using Steps = std::vector<std::pair<std::int64_t, std::int64_t>>;

/// Takes `word` off the front, if it stands there.
bool take(std::string_view& rest, std::string_view word) {
  const bool is_there =
      rest.starts_with(word) && (rest.size() == word.size() || rest[word.size()] == ' ');
  rest.remove_prefix(is_there ? std::min(rest.size(), word.size() + 1) : 0);
  return is_there;
}

[[noreturn]] void refuse(std::string_view phrase) {
  throw Refusal(
      "{} is no place. Write one like \"the end\", \"the end of shuffle\", \"the first spill of "
      "map "
      "0\" or \"the call of key be\". The steps are {}, and on a cluster {}",
      in_quotes(phrase, 60), fmt::join(kStepNames | std::views::transform(&StepName::name), ", "),
      fmt::join(kOccurrences | std::views::transform(&Occurrence::name), ", "));
}

/// "the start", "the end of merge", "the end of map 0"
std::int64_t find_edge(const Replay& replay, std::string_view rest, bool is_end,
                       std::string_view phrase) {
  const Story& story = replay.story();
  if (rest.empty()) {
    return is_end ? story.size() - 1 : 0;
  }
  if (!take(rest, "of")) {
    refuse(phrase);
  }
  take(rest, "the");
  for (int index = 0; index < kStages; ++index) {
    if (const auto stage = static_cast<Stage>(index); rest == name_of(stage)) {
      return std::max<std::int64_t>((is_end ? story.end(stage) : story.begin(stage)) - 1, 0);
    }
  }
  if (!rest.contains(' ')) {
    throw Refusal("there is no stage {}. The stages are {}", in_quotes(rest),
                  fmt::join(names_of(Stage()), ", "));
  }
  const TaskId task = find_task(replay, rest);
  const auto steps = std::views::iota(std::int64_t{0}, story.size() - 1);
  return is_end
             ? std::ranges::partition_point(
                   steps, [&](std::int64_t step) { return !replay.has_finished(task, {step}); }) -
                   steps.begin()
             : std::min(replay.first_step(task), story.size() - 1);
}

Steps steps_of_key(const Replay& replay, StepKind kind, std::string_view key) {
  Steps steps;
  if (replay.job().detailed) {
    for (const std::int64_t step : follow_key(replay, std::string(key), {}).steps) {
      if (replay.story()[step].kind == kind) {
        steps.emplace_back(step, 1);
      }
    }
  }
  return steps;
}

Steps steps_of(const Replay& replay, const StepName& work, std::optional<TaskId> task) {
  Steps steps;
  for (const auto& [first, begin, count] : replay.story().from(0)) {
    if (first.kind != work.kind || (task && first.task != task)) {
      continue;
    }
    if (!work.action) {
      steps.emplace_back(begin, count);
    }
    for (std::int64_t at = 0; work.action && at < count; ++at) {
      if (replay.trace().of<event::TableStep>(first.task)[first.index + at].action == work.action) {
        steps.emplace_back(begin + at, 1);
      }
    }
  }
  return steps;
}

/// `of` is empty, a task, "a map" or "a reducer".
Steps steps_of(const Replay& replay, const Occurrence& occurrence, std::string_view of) {
  const bool is_any = of == "a map" || of == "a reducer";
  const TaskId task = of.empty() || is_any
                          ? TaskId{of == "a map" ? TaskKind::kMap : TaskKind::kReduce}
                          : find_task(replay, of);
  Steps steps;
  for (const Happening& now : replay.happenings()) {
    const bool is_wanted =
        of.empty() || (now.attempt != nullptr && now.attempt->task.kind == task.kind &&
                       (is_any || now.attempt->task == task));
    if (is_wanted && occurrence.is(now)) {
      steps.emplace_back(replay.step_of(now), 1);
    }
  }
  return steps;
}

/// "spill of map 0", "call of key be", "finish of a map"
Steps steps_named(const Replay& replay, std::string_view rest, std::string_view phrase) {
  const auto is_named = [&](const auto& each) { return take(rest, each.name); };
  const auto* const work = std::ranges::find_if(kStepNames, is_named);
  const auto* const occurrence =
      work == kStepNames.end() ? std::ranges::find_if(kOccurrences, is_named) : nullptr;
  if (occurrence == kOccurrences.end() || (!rest.empty() && !take(rest, "of"))) {
    refuse(phrase);
  }
  if (occurrence != nullptr) {
    return steps_of(replay, *occurrence, rest);
  }
  return take(rest, "key")
             ? steps_of_key(replay, work->kind, rest)
             : steps_of(replay, *work,
                        rest.empty() ? std::nullopt : std::optional(find_task(replay, rest)));
}

/// The last step of a simulation by then.
std::int64_t step_after(const Replay& replay, double seconds) {
  const Happening* const last =
      replay.trace().has_records()
          ? nullptr
          : replay.happening_at({.time = static_cast<Nanos>(std::clamp(seconds, 0.0, 1e9) * 1e9)});
  return last != nullptr
             ? replay.step_of(*last)
             : throw Absent("the run is no simulation that has begun after {} s", seconds);
}

}  // namespace

std::int64_t find_place(const Replay& replay, std::string_view phrase) {
  if (const auto seconds = parse_number<double>(phrase.substr(0, phrase.rfind(" s")));
      seconds && phrase.ends_with(" s")) {
    return step_after(replay, *seconds);
  }
  std::string_view rest = phrase;
  take(rest, "the");
  if (const bool is_end = take(rest, "end"); is_end || take(rest, "start")) {
    return find_edge(replay, rest, is_end, phrase);
  }
  const auto* const ordinal =
      std::ranges::find_if(kOrdinals, [&](std::string_view word) { return take(rest, word); });
  const Steps steps = steps_named(replay, rest, phrase);
  if (ordinal == &kOrdinals.back() && !steps.empty()) {
    return steps.back().first + steps.back().second - 1;
  }
  std::int64_t skipped = ordinal == kOrdinals.end() ? 0 : ordinal - kOrdinals.begin();
  for (const auto& [first, count] : steps) {
    if (skipped < count) {
      return first + skipped;
    }
    skipped -= count;
  }
  throw Absent("the run has no such step as {}", in_quotes(phrase, 60));
}

TaskId find_task(const Replay& replay, std::string_view phrase) {
  std::string_view rest = phrase;
  const bool is_map = take(rest, "map");
  const std::optional<std::int64_t> index =
      is_map || take(rest, "reducer") ? parse_number<std::int64_t>(rest) : std::nullopt;
  if (!index) {
    throw Refusal(R"({} is no task. Write one like "map 0" or "reducer 1")", in_quotes(phrase));
  }
  if (*index < 0 || *index >= (is_map ? replay.job().maps : replay.job().reducers)) {
    throw Absent("the run has no {}", printable(phrase));
  }
  return is_map ? TaskId::map(*index) : TaskId::reduce(*index);
}

}  // namespace mrscope
