#include "core/cluster/scheduler.hpp"

#include <algorithm>
#include <utility>

namespace mrscope {

using enum Scheduler::Command::Kind;
using enum TaskKind;
using event::Cause, event::Killer, event::Outcome;

Scheduler::Rules Scheduler::Rules::of(const Settings& settings, bool is_cluster) {
  const auto or_default = [&](std::int64_t attempts) {
    return attempts > 0 ? attempts : is_cluster ? 4 : 1;
  };
  const bool backups = is_cluster && settings.backups;
  return {.attempts = {or_default(settings.map_attempts), or_default(settings.reduce_attempts)},
          .backups = {backups && settings.map_backups.value_or(true),
                      backups && settings.reduce_backups.value_or(true)},
          .slow_start = is_cluster ? settings.slow_start : 1,
          .backup_pause = static_cast<double>(settings.backup_pause_ms) / 1000};
}

Scheduler::Scheduler(std::span<const TaskId> tasks, const Topology& topology, const Rules& rules)
    : topology_(topology),
      rules_(rules),
      free_(topology),
      new_maps_(topology, tasks),
      running_(topology.all_slots()) {
  for (const TaskId id : tasks) {
    OfKind& kind = of(id.kind);
    kind.tasks.resize(id.index + 1);
    kind.unfinished = ++kind.count;
    if (!id.is_map()) {
      kind.waiting.emplace_back(id, Cause::kFirst);
    }
  }
  for (OfKind& kind : kinds_) {
    kind.speculator = Speculator(kind.count);
  }
}

std::vector<Scheduler::Command> Scheduler::on(const Event& event, double now) {
  if (has_ended_) {
    return {};
  }
  now_ = now;
  std::visit([&](const auto& what) { take(what); }, event);
  const bool is_done = of(kMap).unfinished + of(kReduce).unfinished == 0;
  if (of(kMap).running + of(kReduce).running == 0 && (is_done || is_failing_)) {
    commands_.push_back({is_failing_ ? kAbortJob : kCommitJob});
    has_ended_ = true;
  }
  return std::exchange(commands_, {});
}

void Scheduler::take(const AttemptEnded& ended) {
  const Running attempt = std::exchange(running_.at(ended.slot), std::nullopt).value();
  const std::int64_t node = topology_.node_of(ended.slot);
  OfKind& kind = of(attempt.task.kind);
  Task& state = task(attempt.task);
  free_.give_back(ended.slot);
  std::erase(state.running, ended.slot);
  --kind.running;
  kind.running_backups -= attempt.is_backup ? 1 : 0;
  if (is_failing_ || state.output_node) {
    return;
  }

  if (ended.outcome == Outcome::kSucceeded && !attempt.is_being_killed) {
    commands_.push_back({kCommitTask, attempt.task, ended.slot});
    state.output_node = node;
    state.failed_fetches = 0;
    --kind.unfinished;
    kind.speculator.saw_finish(now_ - attempt.start);
    for (const Slot rival : state.running) {
      kill(rival, Killer::kRival);
    }
    return;
  }
  if (ended.outcome == Outcome::kFailed) {
    state.failed_on.push_back(node);
    if (++state.failures >= rules_.attempts[static_cast<int>(attempt.task.kind)]) {
      commands_.push_back({kFailJob, attempt.task, ended.slot, state.failures});
      return give_up();
    }
  }
  if (state.running.empty()) {
    const auto first_new =
        std::ranges::find(kind.waiting, Cause::kFirst, &decltype(kind.waiting)::value_type::second);
    kind.waiting.emplace(first_new, attempt.task, Cause::kRetry);
  }
}

/// One failed fetch may be the reducer's own trouble. Three are taken as the map's.
void Scheduler::take(const FetchFailed& failed) {
  constexpr std::int64_t kFailuresThatCount = 3;
  const TaskId map = TaskId::map(failed.map);
  if (task(map).output_node && ++task(map).failed_fetches >= kFailuresThatCount && !is_failing_) {
    task(map).failed_on.push_back(*task(map).output_node);
    run_again(map);
  }
}

/// A map's output lies on its node's own disk, so it is lost with the node. A part file is in
/// HDFS, and stays.
void Scheduler::take(const NodeLost& lost) {
  free_.set_alive(lost.node, false);
  for (Slot slot = lost.node * topology_.slots; topology_.node_of(slot) == lost.node; ++slot) {
    kill(slot, Killer::kNodeLost);
  }
  for (std::int64_t map = 0;
       of(kReduce).unfinished > 0 && !is_failing_ && map < std::ssize(of(kMap).tasks); ++map) {
    if (of(kMap).tasks[map].output_node == lost.node) {
      run_again(TaskId::map(map));
    }
  }
}

void Scheduler::run_again(TaskId map) {
  commands_.push_back({kForgetOutput, map});
  task(map).output_node.reset();
  ++of(kMap).unfinished;
  of(kMap).waiting.emplace_back(map, Cause::kRerun);
}

void Scheduler::kill(Slot slot, Killer killer) {
  std::optional<Running>& attempt = running_[slot];
  if (attempt && !std::exchange(attempt->is_being_killed, true)) {
    commands_.push_back({.kind = kKill, .task = attempt->task, .slot = slot, .killer = killer});
  }
}

void Scheduler::give_up() {
  if (std::exchange(is_failing_, true)) {
    return;
  }
  for (Slot slot = 0; slot < std::ssize(running_); ++slot) {
    kill(slot, Killer::kJobEnd);
  }
}

}  // namespace mrscope
