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
      "0\" or \"the call of key be\". The steps are {}",
      in_quotes(phrase, 60), fmt::join(kStepNames | std::views::transform(&StepName::name), ", "));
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

Steps steps_of(const Replay& replay, const StepName& happening, std::optional<TaskId> task) {
  Steps steps;
  for (const auto& [first, begin, count] : replay.story().from(0)) {
    if (first.kind != happening.kind || (task && first.task != task)) {
      continue;
    }
    if (!happening.action) {
      steps.emplace_back(begin, count);
    }
    for (std::int64_t at = 0; happening.action && at < count; ++at) {
      if (replay.trace().of<event::TableStep>(first.task)[first.index + at].action ==
          happening.action) {
        steps.emplace_back(begin + at, 1);
      }
    }
  }
  return steps;
}

}  // namespace

std::int64_t find_place(const Replay& replay, std::string_view phrase) {
  std::string_view rest = phrase;
  take(rest, "the");
  if (const bool is_end = take(rest, "end"); is_end || take(rest, "start")) {
    return find_edge(replay, rest, is_end, phrase);
  }
  const auto* const ordinal =
      std::ranges::find_if(kOrdinals, [&](std::string_view word) { return take(rest, word); });
  const auto* const happening =
      std::ranges::find_if(kStepNames, [&](const StepName& each) { return take(rest, each.name); });
  if (happening == kStepNames.end() || (!rest.empty() && !take(rest, "of"))) {
    refuse(phrase);
  }
  const Steps steps =
      take(rest, "key")
          ? steps_of_key(replay, happening->kind, rest)
          : steps_of(replay, *happening,
                     rest.empty() ? std::nullopt : std::optional(find_task(replay, rest)));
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
