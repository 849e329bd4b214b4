// The master stands between the scheduler and whatever does the work, be that threads or the
// simulator's arithmetic. It carries out the scheduler's commands, lets the faults strike, and
// writes both down.
//
// The scheduler knows only what a real one could. A node that dies just falls silent: its attempts
// stall and fetches from it fail, until it has missed enough heartbeats to count as lost.
#pragma once

#include "core/cluster/chronicle.hpp"
#include "core/cluster/fault_plan.hpp"

namespace mrscope {

/// What does the work. None of these calls the master back.
class Machines {
 public:
  virtual ~Machines() = default;

  virtual void launch(const event::Attempt& attempt) = 0;
  /// Ends an attempt as failed or as killed, and throws its work away. If that takes time it
  /// returns nothing, and Master::ended() is called later.
  virtual std::optional<Report> halt(Slot slot, event::Outcome outcome) = 0;
  /// Accepts the work of the attempt that has just ended in the slot. What it throws fails the job.
  virtual void commit(Slot slot) = 0;

  // Only on a cluster:
  virtual float progress(Slot /*slot*/) const { return 0; }
  /// Its node has died, and nobody knows yet.
  virtual void destroy_output(std::int64_t /*map*/) {}
  /// Reducers are to stop asking for it.
  virtual void withdraw_output(std::int64_t /*map*/) {}
};

class Master {
 public:
  /// `tasks` may leave out some of the job's `maps`. Faults that do not fit the job are a Refusal.
  Master(const Settings& settings, const Topology& topology, std::span<const TaskId> tasks,
         std::int64_t maps, std::function<Nanos()> clock);

  /// `machines` must outlast all calls below.
  void attach(Machines& machines) { machines_ = &machines; }

  /// On a cluster, a heartbeat opens with its time in seconds. The slots' reports follow.
  void advance_to(double now);
  /// Starts attempts, and then lets the faults strike that are due.
  void heartbeat();
  void ended(Slot slot, Report report);
  void fetched(Slot slot, std::vector<std::int64_t> maps);
  void fetch_failed(Slot slot, const std::vector<std::int64_t>& maps);
  void copied(Slot slot);
  void cancel() { tell(Scheduler::JobCancelled{}); }

  /// How many times longer than usual work takes there.
  double slowness(Slot slot) const;
  bool is_alive(std::int64_t node) const { return !nodes_[node].died; }

  /// Set once the job has ended.
  const std::optional<event::Outcome>& outcome() const { return outcome_; }
  /// Why it failed, if it did.
  const std::string& failure() const { return failure_; }
  const FaultPlan& faults() const { return faults_; }
  Chronicle& chronicle() { return chronicle_; }

 private:
  struct Node {
    double slowness = 1;
    std::optional<double> died;
  };
  struct SlotState {
    double slowness = 1;
    /// Of an attempt that has stopped, though the scheduler has not heard of it.
    std::optional<Report> stalled;
  };

  // master.cpp
  void tell(const Scheduler::Event& event);
  void obey(const Scheduler::Command& command);
  void launch(const Scheduler::Command& command);
  /// False if no node that holds the map's block is alive.
  bool find_input(event::Attempt& attempt) const;
  void halt(Slot slot, event::Outcome outcome, event::Killer killer);
  void fail_job(std::string why);
  void note(event::What what, Slot slot, std::vector<std::int64_t> maps = {});

  // master_faults.cpp
  Stage watch_attempts();
  void strike(const Fault& fault);
  void strike_attempt(const Fault& fault, Slot slot);
  void strike_node(const Fault& fault, std::int64_t node);
  void notice_silent_nodes();

  const Topology& topology_;
  Scheduler scheduler_;
  FaultPlan faults_;
  Chronicle chronicle_;
  Machines* machines_ = nullptr;
  bool has_reducers_;
  double node_expiry_;

  double now_ = 0;
  std::vector<Node> nodes_;
  std::deque<std::int64_t> silent_nodes_;  // dead, and not yet known to be
  std::vector<SlotState> slots_;
  std::vector<float> progress_;           // by slot
  std::vector<event::Attempt*> outputs_;  // by map: the attempt whose output reducers fetch
  event::Attempt* last_ended_ = nullptr;
  std::string failure_;
  std::optional<event::Outcome> outcome_;
};

}  // namespace mrscope
