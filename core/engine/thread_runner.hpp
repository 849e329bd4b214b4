#pragma once

#include <atomic>
#include <functional>

#include "core/engine/scheduler.hpp"

namespace mrscope {

/// What the threads do on the scheduler's word.
struct TaskWork {
  /// Runs on the slot's own thread, and returns soon after `stop` is set. It does not throw.
  std::function<event::Outcome(TaskId task, Scheduler::Slot slot, const std::atomic<bool>& stop)>
      run;
  /// Runs for one task at a time, before that task's slot gets another.
  std::function<void(TaskId task, Scheduler::Slot slot)> commit;
  /// Called on the caller's thread some twenty times a second. False cancels the job.
  std::function<bool()> keep_going;
};

/// Drives a scheduler with one real thread for each slot. True if the job is to be committed. What
/// `commit` throws cancels the job, and is thrown on once all threads have ended.
bool run_on_threads(const std::vector<TaskId>& tasks, std::size_t threads, const TaskWork& work);

}  // namespace mrscope
