// Who runs what, and when. The scheduler is told what happened and answers with what to do. It has
// no threads and no clock, so it does the same whether real threads drive it or a test does.
#pragma once

#include <deque>
#include <optional>
#include <variant>
#include <vector>

#include "core/trace/events.hpp"

namespace mrscope {

class Scheduler {
 public:
  /// A place for one running task.
  using Slot = std::size_t;

  struct JobSubmitted {};
  struct JobCancelled {};
  struct AttemptEnded {
    Slot slot;
    event::Outcome outcome;
  };
  using Event = std::variant<JobSubmitted, JobCancelled, AttemptEnded>;

  struct Command {
    enum class Kind : std::uint8_t { kLaunch, kKill, kCommitTask, kCommitJob, kAbortJob };
    Kind kind;
    TaskId task;
    Slot slot = 0;
    bool operator==(const Command&) const = default;
  };

  /// Tasks start in the order given, maps first. No reduce starts before every map has succeeded.
  /// As in Hadoop's local runner, one failed task fails the job.
  Scheduler(const std::vector<TaskId>& tasks, std::size_t slots);

  /// The last command that it ever gives is kCommitJob or kAbortJob, once nothing runs.
  std::vector<Command> on(const Event& event);

 private:
  void give_up(std::vector<Command>& commands);
  void fill_slots(std::vector<Command>& commands);

  std::deque<TaskId> waiting_;
  std::vector<std::optional<TaskId>> running_;  // by slot
  std::int64_t maps_left_;
  bool is_failing_ = false;
  bool has_ended_ = false;
};

}  // namespace mrscope
