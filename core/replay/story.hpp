// A run retold as one line of steps, each after its causes: all splits, then map 0 line by line,
// then map 1, and so on to the commit. The order follows from the trace's contents, not its times,
// so the same job always has the same story.
//
// On a cluster the happenings among its nodes are steps too, and each task's work is told
// just before it first finishes. A trace with no records has only those steps.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "core/job/stage.hpp"
#include "core/replay/happenings.hpp"
#include "core/replay/task_records.hpp"

namespace mrscope {

enum class StepKind : std::uint8_t {
  kStart,
  kSplit,
  kLine,
  kEmit,
  kFill,  // all lines and records up to a spill, in a trace too large to have them one by one
  kSpill,
  kMerge,  // one pass, in a map or a reducer
  kKeep,   // a map with one spill or none has nothing to merge
  kFetch,
  kCall,
  kCommit,
  kTable,    // a Put, flush, compaction, split or load of an HFile
  kCluster,  // a Happening, which belongs to no one task
  kEnd,
};

struct Step {
  StepKind kind = StepKind::kStart;
  Stage stage = Stage::kSplit;
  TaskId task;
  /// Which of that task's steps of this kind it is.
  std::int64_t index = 0;

  bool has_task() const { return kind != StepKind::kStart && kind < StepKind::kCluster; }
  bool is(StepKind other, TaskId of) const { return kind == other && task == of; }
  bool operator==(const Step&) const = default;
};

class Story {
 public:
  /// Like steps of one task in a row. A million reduce calls are one of these.
  struct Stretch {
    Step first;
    std::int64_t begin = 0;  // step number
    std::int64_t count = 0;
  };

  /// `records` has each map's, if the trace is detailed.
  Story(const Trace& trace, const std::map<TaskId, TaskRecords>& records,
        std::span<const Happening> happenings);

  std::int64_t size() const { return stretches_.back().begin + stretches_.back().count; }
  Step operator[](std::int64_t number) const;

  /// A stage's steps are begin(stage) up to end(stage). A stage may have none.
  std::int64_t begin(Stage stage) const { return stage_begins_[static_cast<int>(stage)]; }
  std::int64_t end(Stage stage) const { return stage_begins_[static_cast<int>(stage) + 1]; }

  /// How many of a task's steps of one kind have a number up to `number`.
  std::int64_t count(TaskId task, StepKind kind, std::int64_t number = INT64_MAX) const;
  std::optional<std::int64_t> number_of(TaskId task, StepKind kind, std::int64_t index) const;

  /// The stretches from the one that holds step `number` on, and those up to it.
  std::span<const Stretch> from(std::int64_t number) const;
  std::span<const Stretch> up_to(std::int64_t number) const;

 private:
  void add(StepKind kind, Stage stage, TaskId task, std::int64_t index, std::int64_t count = 1);
  void add_work(const Trace& trace, const std::map<TaskId, TaskRecords>& records,
                std::span<const Happening> happenings);
  /// Tells the happenings up to `end`, and each task's part in the stage. That comes just before
  /// the happening that `is_cue` for it, or else last.
  void weave(Stage stage, std::span<const Happening> happenings, std::size_t end,
             const Trace& trace, TaskKind kind, const std::function<bool(const Happening&)>& is_cue,
             const std::function<void(TaskId)>& add_task);
  void add_mapping(const Trace& trace, TaskId map, const TaskRecords* records);
  std::int64_t add_fetches(const Trace& trace, TaskId reducer);
  std::span<const Stretch> track(TaskId task, StepKind kind) const;

  std::vector<Stretch> stretches_;
  std::size_t happenings_told_ = 0;
  std::vector<Stretch> by_task_;  // the same, sorted by task and kind
  std::array<std::int64_t, kStages + 1> stage_begins_{};
};

}  // namespace mrscope
