// The half of Scheduler that fills free slots: maps that must run again, then reducers up to their
// share, then new maps, and last a backup for a straggler.
#include <algorithm>
#include <cmath>

#include "core/cluster/scheduler.hpp"

namespace mrscope {

using enum TaskKind;
using event::Cause, event::Locality;

void Scheduler::take(const Heartbeat& heartbeat) {
  if (is_failing_) {
    return;
  }
  start_waiting(kMap, INT64_MAX);
  start_waiting(kReduce, reducers_allowed());
  start_new_maps();
  start_waiting(kReduce, reducers_allowed());
  if (maps_wait() && of(kMap).running == 0) {
    preempt_reducer(heartbeat.progress);
  }
  if (now_ >= next_backup_round_) {
    const bool has_map_backup = back_up_straggler(kMap, heartbeat.progress);
    const bool has_backup = back_up_straggler(kReduce, heartbeat.progress) || has_map_backup;
    next_backup_round_ = std::floor(now_) + std::max(has_backup ? rules_.backup_pause : 0, 1.0);
  }
}

void Scheduler::start_waiting(TaskKind kind, std::int64_t most_running) {
  for (auto& waiting = of(kind).waiting; !waiting.empty() && of(kind).running < most_running;
       waiting.pop_front()) {
    const auto [id, cause] = waiting.front();
    const std::optional<Slot> slot = slot_for(id, false);
    if (!slot) {
      return;
    }
    launch(id, *slot, cause);
  }
}

void Scheduler::start_new_maps() {
  for (const Locality locality : {Locality::kNode, Locality::kRack, Locality::kRemote}) {
    const auto has_one = [&](std::int64_t node) { return new_maps_.has_near(node, locality); };
    for (std::optional<Slot> slot; !new_maps_.empty() && (slot = free_.take(kMap, has_one));) {
      launch(TaskId::map(new_maps_.take_for(topology_.node_of(*slot))), *slot, Cause::kFirst);
    }
  }
}

/// Reducers start early to fetch while maps still run. As they then hold slots that maps could use,
/// their share grows with the finished maps, and is at most half while any map waits.
std::int64_t Scheduler::reducers_allowed() {
  const std::int64_t maps = of(kMap).count;
  const std::int64_t finished = maps - of(kMap).unfinished;
  reducers_may_start_ |=
      static_cast<float>(finished) >= std::ceil(rules_.slow_start * static_cast<float>(maps));
  if (!reducers_may_start_) {
    return 0;
  }
  if (!maps_wait() || topology_.reduce_slots > 0) {
    return INT64_MAX;
  }
  const std::int64_t slots = free_.live_nodes() * topology_.slots;
  return std::min(slots * finished / maps, slots / 2);
}

/// Reducers hold every slot, and may be waiting for the very map that has none.
void Scheduler::preempt_reducer(std::span<const float> progress) {
  std::optional<Slot> least_done;
  for (Slot slot = 0; slot < std::ssize(running_); ++slot) {
    if (running_[slot] && (!least_done || progress[slot] <= progress[*least_done])) {
      least_done = slot;
    }
  }
  if (least_done) {
    kill(*least_done, event::Killer::kPreempted);
  }
}

bool Scheduler::back_up_straggler(TaskKind kind, std::span<const float> progress) {
  constexpr double kRoundingError = 1e-3;
  const OfKind& tasks = of(kind);
  if (!rules_.backups[static_cast<int>(kind)] ||
      (kind == kMap ? maps_wait() : !tasks.waiting.empty()) ||
      !tasks.speculator.may_back_up(tasks.running, tasks.running_backups)) {
    return false;
  }
  std::optional<TaskId> straggler;
  double best_gain = 0;
  for (Slot slot = 0; slot < std::ssize(running_); ++slot) {
    const std::optional<Running>& attempt = running_[slot];
    if (attempt && attempt->task.kind == kind && !attempt->is_being_killed) {
      const double gain = tasks.speculator.gain(now_, attempt->start, progress[slot]);
      if (gain > best_gain + kRoundingError && task(attempt->task).running.size() == 1) {
        straggler = attempt->task;
        best_gain = gain;
      }
    }
  }
  const std::optional<Slot> slot = straggler ? slot_for(*straggler, true) : std::nullopt;
  if (slot) {
    launch(*straggler, *slot, Cause::kBackup);
  }
  return slot.has_value();
}

/// At best near its input, and not where it has failed. A backup never joins its straggler.
std::optional<Slot> Scheduler::slot_for(TaskId id, bool is_backup) {
  const Task& state = task(id);
  const auto is_allowed = [&](std::int64_t node) {
    return !is_backup || node != topology_.node_of(state.running.front());
  };
  const auto is_untried = [&](std::int64_t node) {
    return is_allowed(node) && !std::ranges::contains(state.failed_on, node);
  };
  const auto is_near = [&](std::int64_t node) {
    return std::ranges::contains(topology_.replicas[id.index], node) && is_untried(node);
  };
  if (!id.is_map() && maps_wait()) {
    return free_.take(kReduce,
                      [&](std::int64_t node) { return is_untried(node) && lacks_reducers(node); });
  }
  std::optional<Slot> slot;
  if (id.is_map() && topology_.is_cluster) {
    slot = free_.take(kMap, is_near);
  }
  return slot.or_else([&] { return free_.take(id.kind, is_untried); }).or_else([&] {
    return free_.take(id.kind, is_allowed);
  });
}

/// While maps wait, slots come free one by one. Reducers that took whichever came first would crowd
/// on a few nodes, and share their links for the whole shuffle.
bool Scheduler::lacks_reducers(std::int64_t node) {
  const auto is_reducer = [](const auto& attempt) { return attempt && !attempt->task.is_map(); };
  const auto slots = std::span(running_).subspan(node * topology_.slots, topology_.slots);
  return std::ranges::count_if(slots, is_reducer) * free_.live_nodes() < of(kReduce).count;
}

void Scheduler::launch(TaskId id, Slot slot, Cause cause) {
  running_[slot] = Running{id, now_, cause == Cause::kBackup};
  task(id).running.push_back(slot);
  ++of(id.kind).running;
  of(id.kind).running_backups += cause == Cause::kBackup ? 1 : 0;
  commands_.push_back({Command::Kind::kLaunch, id, slot, task(id).attempts++, cause});
}

}  // namespace mrscope
