#pragma once

#include <mutex>

#include "core/engine/job_plan.hpp"
#include "core/engine/map_task.hpp"
#include "core/engine/run_job.hpp"
#include "core/engine/scheduler.hpp"

namespace mrscope {

/// Runs attempts of one job's tasks in slots, and keeps what the committed ones made.
class TaskRunner {
 public:
  /// With a `focus`, single records are recorded too; an empty one takes in all of them.
  TaskRunner(const JobPlan& plan, const OutputFolder& output, ChunkWriter* trace, Stopwatch clock,
             std::optional<Focus> focus);

  /// One thread at a time for each slot.
  event::Outcome run(TaskId task, Scheduler::Slot slot, const std::atomic<bool>& stop);
  /// Accepts what the slot's last attempt made.
  void commit(TaskId task, Scheduler::Slot slot);
  /// From any thread.
  Progress progress() const;

  // Once nothing runs:
  void flush_events();
  void release_memory();
  /// Throws what made the first attempt fail, if one did.
  void rethrow_failure() const;
  std::vector<RunResult::Task> committed_tasks() const;
  std::vector<RemarksOfFile> remarks() const;

 private:
  struct SlotState {
    Recorder recorder;
    std::optional<SortBuffer> sort_buffer;
    // Of its last attempt:
    RunResult::Task attempt;
    MapResult map;
    std::optional<PartFile> part;
  };

  void run_attempt(SlotState& slot, TaskState& state);
  std::size_t position_of(TaskId task) const;

  const JobPlan& plan_;
  const OutputFolder& output_;
  std::optional<Focus> focus_;
  std::vector<SlotState> slots_;
  std::vector<std::atomic<float>> progress_;               // by position: maps, then reducers
  std::vector<std::optional<RunResult::Task>> committed_;  // by position
  std::vector<MapOutput> map_outputs_;
  std::vector<SplitRemarks> remarks_;  // by map
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace mrscope
