#pragma once

#include <mutex>

#include "core/cluster/chronicle.hpp"
#include "core/engine/job_plan.hpp"
#include "core/engine/map_task.hpp"
#include "core/engine/run_job.hpp"

namespace mrscope {

/// Runs attempts of one job's tasks in slots, and keeps what the committed ones made.
class TaskRunner {
 public:
  /// With a `focus`, single records are recorded too; an empty one takes in all of them.
  TaskRunner(const JobPlan& plan, const OutputFolder& output, ChunkWriter* trace, Stopwatch clock,
             std::optional<Focus> focus);

  /// One thread at a time for each slot. It returns soon after `stop` is set, and does not throw.
  Report run(event::OfTask id, Slot slot, const std::atomic<bool>& stop, Pacer* pacer = nullptr);
  /// Accepts what the slot's last attempt made, or removes all its files.
  void commit(Slot slot);
  void discard(Slot slot);
  /// Only while no reducer fetches.
  void destroy_output(std::int64_t map) const;
  void withdraw_output(std::int64_t map);
  /// From any thread.
  Progress progress() const;

  // Once nothing runs:
  void flush_events();
  void release_memory();
  /// Throws the first Refusal that an attempt met, if one did.
  void rethrow_refusal() const;
  std::vector<RunResult::Task> committed_tasks() const;
  std::vector<RemarksOfFile> remarks() const;

 private:
  struct SlotState {
    Recorder recorder;
    std::optional<SortBuffer> sort_buffer;
    // Of its last attempt:
    event::OfTask id;
    RunResult::Task attempt;
    MapResult map;
    std::optional<PartFile> part;
  };

  void run_attempt(SlotState& slot, TaskState& state, Pacer* pacer);
  std::size_t position_of(TaskId task) const;

  const JobPlan& plan_;
  const OutputFolder& output_;
  std::optional<Focus> focus_;
  std::vector<SlotState> slots_;
  std::vector<std::atomic<float>> progress_;               // by position: maps, then reducers
  std::vector<std::optional<RunResult::Task>> committed_;  // by position
  FinishedMaps finished_maps_;
  std::vector<SplitRemarks> remarks_;  // by map
  std::mutex refusal_mutex_;
  std::exception_ptr refusal_;
};

}  // namespace mrscope
