// Who runs what, where and when, by the rules of Hadoop's application master. The scheduler is told
// what happened and answers with what to do. It has no threads and no clock, so it does the same
// whether real threads drive it, or the simulator, or a test.
#pragma once

#include <deque>
#include <variant>

#include "core/cluster/free_slots.hpp"
#include "core/cluster/speculator.hpp"
#include "core/cluster/waiting_maps.hpp"

namespace mrscope {

class Scheduler {
 public:
  struct Rules {
    /// Without a cluster they are the local runner's: no retry, no backup, all maps first.
    static Rules of(const Settings& settings, bool is_cluster);

    // By kind of task.
    std::array<std::int64_t, 2> attempts{1, 1};
    std::array<bool, 2> backups{};
    float slow_start = 1;
    double backup_pause = 0;
  };

  /// Attempts start only on one of these.
  struct Heartbeat {
    std::span<const float> progress;  // by slot
  };
  struct AttemptEnded {
    Slot slot;
    event::Outcome outcome;
  };
  struct FetchFailed {
    std::int64_t map;
  };
  struct NodeLost {
    std::int64_t node;
  };
  struct NodeJoined {
    std::int64_t node;
  };
  struct JobCancelled {};
  using Event =
      std::variant<Heartbeat, AttemptEnded, FetchFailed, NodeLost, NodeJoined, JobCancelled>;

  struct Command {
    enum class Kind : std::uint8_t {
      kLaunch,
      kKill,  // its AttemptEnded follows when it has stopped
      kCommitTask,
      kForgetOutput,  // of a map that had committed, and will run again
      kFailJob,       // because of this task; kAbortJob follows when nothing runs
      kCommitJob,
      kAbortJob,
    };
    Kind kind;
    TaskId task;
    Slot slot = 0;
    std::int64_t attempt = 0;
    event::Cause cause{};
    event::Killer killer{};
    bool operator==(const Command&) const = default;
  };

  /// `tasks` are in order, maps first. `topology` must outlast this.
  Scheduler(std::span<const TaskId> tasks, const Topology& topology, const Rules& rules);

  /// `now` is in seconds, on whatever clock. The last command ever is kCommitJob or kAbortJob.
  std::vector<Command> on(const Event& event, double now = 0);

  std::int64_t live_nodes() const { return free_.live_nodes(); }

 private:
  struct Task {
    std::int64_t attempts = 0;
    std::int64_t failures = 0;  // a killed attempt is none
    std::vector<Slot> running;
    std::vector<std::int64_t> failed_on;  // nodes
    /// Set once it has committed.
    std::optional<std::int64_t> output_node;
    std::int64_t failed_fetches = 0;
  };
  struct Running {
    TaskId task;
    double start = 0;
    bool is_backup = false;
    bool is_being_killed = false;
  };
  struct OfKind {
    std::vector<Task> tasks;  // by index
    std::int64_t count = 0;
    std::int64_t unfinished = 0;
    std::int64_t running = 0;
    std::int64_t running_backups = 0;
    /// All reducers that wait, and the maps that wait for another attempt.
    std::deque<std::pair<TaskId, event::Cause>> waiting;
    Speculator speculator{0};
  };

  OfKind& of(TaskKind kind) { return kinds_[static_cast<int>(kind)]; }
  Task& task(TaskId id) { return of(id.kind).tasks[id.index]; }
  bool maps_wait() { return !new_maps_.empty() || !of(TaskKind::kMap).waiting.empty(); }

  // scheduler.cpp: what follows when something ends or is lost.
  void take(const AttemptEnded& ended);
  void take(const FetchFailed& failed);
  void take(const NodeLost& lost);
  void take(const NodeJoined& joined) { free_.set_alive(joined.node, true); }
  void take(const JobCancelled& /*unused*/) { give_up(); }
  void run_again(TaskId map);
  void kill(Slot slot, event::Killer killer);
  void give_up();

  // scheduler_placement.cpp: what starts next, and where.
  void take(const Heartbeat& heartbeat);
  void start_waiting(TaskKind kind, std::int64_t most_running);
  void start_new_maps();
  std::int64_t reducers_allowed();
  void preempt_reducer(std::span<const float> progress);
  bool back_up_straggler(TaskKind kind, std::span<const float> progress);
  std::optional<Slot> slot_for(TaskId id, bool is_backup);
  bool lacks_reducers(std::int64_t node);
  void launch(TaskId id, Slot slot, event::Cause cause);

  const Topology& topology_;
  Rules rules_;
  FreeSlots free_;
  WaitingMaps new_maps_;
  std::array<OfKind, 2> kinds_;
  std::vector<std::optional<Running>> running_;  // by slot
  std::vector<Command> commands_;                // the answer to the event at hand
  double now_ = 0;
  double next_backup_round_ = 0;
  bool reducers_may_start_ = false;
  bool is_failing_ = false;
  bool has_ended_ = false;
};

}  // namespace mrscope
