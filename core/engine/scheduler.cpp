#include "core/engine/scheduler.hpp"

#include <algorithm>
#include <utility>

namespace mrscope {

using enum Scheduler::Command::Kind;

Scheduler::Scheduler(const std::vector<TaskId>& tasks, std::size_t slots)
    : waiting_(tasks.begin(), tasks.end()),
      running_(slots),
      maps_left_(std::ranges::count_if(tasks, &TaskId::is_map)) {}

std::vector<Scheduler::Command> Scheduler::on(const Event& event) {
  std::vector<Command> commands;
  if (has_ended_) {
    return commands;
  }
  if (std::holds_alternative<JobCancelled>(event)) {
    give_up(commands);
  } else if (const auto* const ended = std::get_if<AttemptEnded>(&event)) {
    const TaskId task = std::exchange(running_.at(ended->slot), std::nullopt).value();
    if (ended->outcome != event::Outcome::kSucceeded) {
      give_up(commands);
    } else if (!is_failing_) {
      commands.push_back({kCommitTask, task, ended->slot});
      maps_left_ -= task.is_map() ? 1 : 0;
    }
  }
  fill_slots(commands);
  if (std::ranges::none_of(running_, &std::optional<TaskId>::has_value)) {
    commands.push_back({is_failing_ ? kAbortJob : kCommitJob});
    has_ended_ = true;
  }
  return commands;
}

void Scheduler::give_up(std::vector<Command>& commands) {
  if (std::exchange(is_failing_, true)) {
    return;
  }
  waiting_.clear();
  for (Slot slot = 0; slot < running_.size(); ++slot) {
    if (const std::optional<TaskId>& task = running_[slot]) {
      commands.push_back({kKill, *task, slot});
    }
  }
}

void Scheduler::fill_slots(std::vector<Command>& commands) {
  for (Slot slot = 0; slot < running_.size() && !waiting_.empty(); ++slot) {
    const TaskId next = waiting_.front();
    if (!running_[slot] && (next.is_map() || maps_left_ == 0)) {
      waiting_.pop_front();
      running_[slot] = next;
      commands.push_back({kLaunch, next, slot});
    }
  }
}

}  // namespace mrscope
