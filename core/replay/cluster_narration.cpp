#include "core/replay/cluster_narration.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

using event::Cause, event::What;

/// "map 2", "maps 0, 1, 3", or "40 maps".
std::string maps_text(std::span<const std::int64_t> maps, const Words& words) {
  constexpr std::size_t kMostNamed = 6;
  if (maps.size() == 1) {
    return task_name(TaskId::map(maps.front()), words);
  }
  return maps.empty() || maps.size() > kMostNamed
             ? words.count(std::ssize(maps), "map")
             : words("cluster.maps",
                     {{"list", fmt::to_string(fmt::join(maps, words("list.comma")))}});
}

/// Ours are "node 2" and "rack 0", which have words in each language.
std::string in_words(std::string_view name, std::string_view noun, const Words& words) {
  const bool is_ours = name.starts_with(noun) && name.substr(noun.size()).starts_with(' ');
  return is_ours ? words(fmt::format("cluster.{}", noun),
                         {{"n", printable(name.substr(noun.size() + 1))}})
                 : printable(shortened(name, 40));
}

bool maps_are_unfinished(const Replay& replay, Nanos time) {
  return std::ranges::any_of(replay.trace().all<event::Attempt>(), [&](const event::Attempt& each) {
    return each.task.is_map() && each.has_finished() && each.end > time;
  });
}

Narration launch(const Replay& replay, const event::Attempt& attempt, const Words& words) {
  const Trace& trace = replay.trace();
  const std::string_view why = attempt.cause != Cause::kFirst ? name_of(attempt.cause)
                               : attempt.locality != event::Locality::kNone
                                   ? name_of(attempt.locality)
                               : attempt.task.is_map()                      ? "slot"
                               : maps_are_unfinished(replay, attempt.start) ? "early"
                                                                            : "reducer";
  return {words(fmt::format("launch.{}", name_of(attempt.cause)),
                {{"task", task_name(attempt.task, words)},
                 {"node", node_name(trace, attempt.node, words)},
                 {"attempt", attempt.attempt}}),
          words(fmt::format("launch.why_{}", why),
                {{"holder", node_name(trace, attempt.input_node, words)}})};
}

Narration end(const Replay& replay, const event::Attempt& attempt, const Words& words) {
  const Trace& trace = replay.trace();
  const Words::Argument who("task", attempt_name(trace, attempt, words));
  const Words::Argument node("node", node_name(trace, attempt.node, words));
  if (attempt.has_finished()) {
    const std::string_view kind =
        attempt.task.is_map() && replay.job().reducers > 0 ? "map" : "part";
    return {words(attempt.cause == Cause::kBackup ? "ending.backup_wins" : "ending.finished",
                  {{"task", task_name(attempt.task, words)}, node}),
            words(fmt::format("ending.why_{}", kind), {node})};
  }
  const std::int64_t percent = std::lround(100 * progress_at(trace, attempt, attempt.end));
  if (attempt.outcome == event::Outcome::kFailed) {
    const auto failures =
        std::ranges::count_if(trace.of<event::Attempt>(attempt.task), [&](const auto& each) {
          return each.outcome == event::Outcome::kFailed && each.end <= attempt.end;
        });
    return {words("ending.failed", {who, node, {"percent", percent}}),
            words("ending.why_failed",
                  {{"failures", failures}, {"error", printable(shortened(attempt.error, 160))}})};
  }
  return {words("ending.killed", {who, node, {"percent", percent}}),
          attempt.killed_by == event::Killer::kNone
              ? printable(shortened(attempt.error, 200))
              : words(fmt::format("ending.why_{}", name_of(attempt.killed_by)))};
}

Narration incident(const Trace& trace, const Happening& happening, const Words& words) {
  const event::Incident& incident = *happening.incident;
  const std::initializer_list<Words::Argument> arguments{
      {"task", happening.attempt != nullptr ? task_name(happening.attempt->task, words) : ""},
      {"node", node_name(trace, incident.node, words)},
      {"maps", maps_text(incident.maps, words)},
      {"factor", fmt::to_string(static_cast<double>(incident.percent) / 100)}};
  const bool loses_output = !incident.maps.empty() && (incident.what == What::kNodeDied ||
                                                       incident.what == What::kNodeRestarted);
  const std::string key = fmt::format("incident.{}", name_of(incident.what));
  return {words(key, arguments), words(key + (loses_output ? "_output" : "_why"), arguments)};
}

}  // namespace

Narration narrate_happening(const Replay& replay, const Happening& happening, const Words& words) {
  switch (happening.kind) {
    case Happening::Kind::kLaunch:
      return launch(replay, *happening.attempt, words);
    case Happening::Kind::kEnd:
      return end(replay, *happening.attempt, words);
    case Happening::Kind::kIncident:
      break;
  }
  return incident(replay.trace(), happening, words);
}

std::string attempt_name(const Trace& trace, const event::Attempt& attempt, const Words& words) {
  const std::string task = task_name(attempt.task, words);
  return trace.of<event::Attempt>(attempt.task).size() > 1
             ? words("cluster.attempt", {{"task", task}, {"n", attempt.attempt}})
             : task;
}

std::string origin_text(const Trace& trace, const Words& words) {
  return trace.has_records() ? "" : words(fmt::format("origin.{}", name_of(trace.job().origin)));
}

std::string node_name(const Trace& trace, std::int64_t node, const Words& words) {
  return trace.has_nodes() ? in_words(trace.all<event::Node>()[node].name, "node", words)
                           : words("cluster.this_computer");
}

std::string rack_name(const Trace& trace, std::int64_t node, const Words& words) {
  return in_words(trace.all<event::Node>()[node].rack, "rack", words);
}

}  // namespace mrscope
