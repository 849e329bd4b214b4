// Which fault strikes when. A fault is placed by a heartbeat or by how far the job has come, never
// by real time, so the same faults always tell the same story.
#pragma once

#include "core/cluster/scheduler.hpp"
#include "core/job/faults.hpp"

namespace mrscope {

/// How far a job has come once one of its attempts has got this far.
Stage stage_of(TaskId task, float progress, bool has_reducers);

class FaultPlan {
 public:
  /// The settings' own faults, and those that their chaos seed picks. One that names a node, a task
  /// or a stage that the job lacks is a Refusal.
  FaultPlan(const Settings& settings, const Topology& topology, std::int64_t maps);

  // Each of these returns faults that strike now, and have not before.
  std::vector<Fault> take_due(double now, Stage reached);
  std::optional<Fault> take_at_launch(const event::OfTask& attempt);
  std::optional<Fault> take_halfway(const event::OfTask& attempt, float progress);

  /// One that was due, but whose target was not there.
  void missed(const Fault& fault) { missed_.push_back(fault); }
  /// Sentences on what chaos picked, and on what never struck.
  std::vector<std::string> notes() const;

 private:
  std::optional<Fault> take_for(const event::OfTask& attempt, bool slows);

  std::vector<Fault> picked_;
  std::vector<Fault> waiting_;
  std::vector<Fault> repeats_;  // that have struck, and will again
  std::vector<Fault> missed_;
};

/// Whether a fault that is aimed at a task is meant for this attempt of it.
bool aims_at(const Fault& fault, const event::OfTask& attempt);

}  // namespace mrscope
