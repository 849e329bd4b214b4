// A trace, made ready to be asked how things stood at any moment. Nothing here is played forwards
// or remembers a position, so going back and jumping cost the same as a step.
#pragma once

#include <memory>
#include <optional>

#include "core/replay/story.hpp"

namespace mrscope {

/// A place in a run, on one of two clocks.
struct Moment {
  /// On the story's clock, this step and all before it have happened.
  std::int64_t step = 0;
  /// On the measured clock, all that had ended by this time has.
  std::optional<Nanos> time;

  bool operator==(const Moment&) const = default;
};

/// Records and bytes in some fetches together.
struct Traffic {
  std::int64_t records = 0;
  std::int64_t bytes = 0;
};

class Replay {
 public:
  explicit Replay(const fs::path& trace_path);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  const Trace& trace() const { return trace_; }
  const event::Job& job() const { return trace_.job(); }
  const Story& story() const { return story_; }
  const event::Split& split(std::int64_t map) const { return trace_.all<event::Split>()[map]; }
  const event::Input& input_of(std::int64_t map) const;
  /// Maps, then reducers.
  const std::vector<TaskId>& tasks() const { return tasks_; }
  std::size_t position_of(TaskId task) const {
    return task.index + (task.is_map() ? 0 : job().maps);
  }
  /// Null unless the trace is detailed.
  const TaskRecords* records(TaskId task) const;

  /// How many of a task's steps of one kind have happened.
  std::int64_t done(TaskId task, StepKind kind, const Moment& moment) const;
  bool all_done(TaskId task, StepKind kind, const Moment& moment) const {
    return done(task, kind, moment) == story_.count(task, kind);
  }
  /// Whether it has done any of its work, and whether all of it, its commit aside.
  bool has_begun(TaskId task, const Moment& moment) const;
  bool has_finished(TaskId task, const Moment& moment) const;
  /// The first step of a task's work.
  std::int64_t first_step(TaskId task) const { return summary(task).first_step; }

  /// When a step ended. Single lines and emits are not timed, so they are spread evenly over the
  /// measured time in which their buffer filled.
  Nanos time_of(const Step& step) const;
  /// The measured time that a step took, or else that of its task or job.
  event::Timed span_of(const Step& step) const;
  /// When the job had been set up, and its first task started.
  Nanos first_start() const { return first_start_; }
  /// The attempts that were running then.
  std::vector<const event::Attempt*> running_at(Nanos time) const;
  /// The attempts of one thread, in time order.
  std::span<const event::Attempt* const> lane(std::int64_t thread) const { return lanes_[thread]; }

  std::span<const Happening> happenings() const { return happenings_; }
  /// The last one by then. Null before the first.
  const Happening* happening_at(const Moment& moment) const;
  /// The step of one of happenings().
  std::int64_t step_of(const Happening& happening) const;
  /// The time at which to show the cluster. Between two happenings of the story, it stands still.
  Nanos cluster_time(const Moment& moment) const;
  /// As a fault's moment is given: the last heartbeat by then, or of a simulation the next second.
  std::int64_t heartbeat_at(Nanos time) const;

  /// What a reducer fetched from the maps `first` up to `end`.
  Traffic traffic(std::int64_t reducer, std::int64_t first, std::int64_t end) const;
  /// The records that each reducer fetched.
  std::vector<std::int64_t> loads() const;
  /// The serialised size of a map's first so many records.
  std::int64_t emitted_bytes(std::int64_t map, std::int64_t records) const;
  /// Of the whole attempt.
  const Counters& counters_of(TaskId task) const { return summary(task).counters; }
  /// The number, from 1, in its file of a map's first line.
  std::int64_t first_line_number(std::int64_t map) const {
    return summary(TaskId::map(map)).first_line;
  }

  /// The key of the reduce call that a step belongs to, if it is about one.
  std::optional<std::string> key_of(const Step& step) const;

 private:
  struct TaskSummary {
    const event::Attempt* attempt = nullptr;
    Counters counters;
    std::int64_t first_step = INT64_MAX;
    std::int64_t last_step = INT64_MAX;
    std::int64_t first_line = 1;
    std::vector<Traffic> fetched_before;     // by map
    std::vector<Nanos> fetched_all_by;       // by map: when it had that one, and all before it
    std::vector<std::int64_t> bytes_before;  // by emitted record
  };

  const TaskSummary& summary(TaskId task) const { return summaries_[position_of(task)]; }
  void summarise_tasks();
  void number_lines();
  Nanos time_of_emit(TaskId map, std::int64_t records) const;

  Trace trace_;
  std::vector<TaskId> tasks_;
  std::map<TaskId, TaskRecords> records_;
  Lanes lanes_;
  std::vector<Happening> happenings_;
  Story story_;
  std::vector<TaskSummary> summaries_;
  Nanos first_start_;
};

}  // namespace mrscope
