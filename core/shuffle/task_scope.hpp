#pragma once

#include <fmt/format.h>

#include <atomic>

#include "core/job/partitioner.hpp"
#include "core/trace/detail.hpp"
#include "core/trace/recorder.hpp"

namespace mrscope {

/// Thrown inside a task that has been told to stop.
struct TaskKilled : std::exception {};

/// Holds a task on a cluster back until its turn comes. If the attempt was stopped meanwhile, it
/// throws TaskKilled.
class Pacer {
 public:
  virtual ~Pacer() = default;

  /// The task has come this far, which may end its turn.
  virtual void reach(float progress) = 0;
  /// It can do nothing more in this turn.
  virtual void wait(float progress) = 0;
  virtual void tried_fetch(std::int64_t map, bool succeeded) = 0;
};

/// What every part of a running task needs at hand.
struct TaskScope {
  TaskId task;
  const Job& job;
  const Settings& settings;
  const Partitioner& partitioner;
  /// How the paths of this attempt's scratch files start. A folder for each attempt would take as
  /// long to make and remove as a small map takes to run.
  fs::path scratch_stem;
  Counters& counters;
  Recorder& recorder;
  /// Null unless single records are being recorded.
  DetailRecorder* detail;
  const std::atomic<bool>& stop;
  /// From 0 to 1, for whoever watches.
  std::atomic<float>& progress;
  TaskState* state = nullptr;
  /// Null with no cluster.
  Pacer* pacer = nullptr;

  /// For a mapper, combiner or reducer that emits into `output`.
  TaskContext context(RecordBatch& output) const {
    return {.settings = &settings, .counters = &counters, .output = &output, .task = state};
  }

  fs::path scratch_file(std::string_view name) const {
    return fmt::format("{}.{}", scratch_stem.native(), name);
  }

  /// Long loops call this now and then.
  void check_stop() const {
    if (stop.load(std::memory_order_relaxed)) {
      throw TaskKilled();
    }
  }

  void reach(float done) const {
    progress = done;
    if (pacer != nullptr) {
      pacer->reach(done);
    }
  }

  event::Timed since(Nanos start) const { return recorder.since(task, start); }

  /// Runs `work` as one of the task's phases.
  void phase(event::PhaseName name, auto&& work) const {
    const Nanos start = recorder.now();
    work();
    recorder.record(event::Phase{since(start), name});
  }
};

}  // namespace mrscope
