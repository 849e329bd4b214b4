#pragma once

#include <deque>
#include <functional>

#include "core/cluster/topology.hpp"
#include "core/trace/recorder.hpp"

namespace mrscope {

/// How an attempt came out, as its slot tells it.
struct Report {
  event::Outcome outcome = event::Outcome::kKilled;
  std::string error;
  Counters counters;
  /// Whether no other attempt could do better, as when the input is refused.
  bool is_hopeless = false;
  /// By the attempt's own clock, which a run with no cluster goes by.
  Nanos start = 0;
  Nanos end = 0;
};

/// Every attempt and incident of a job. It goes into the trace only at the end, since a map that
/// has succeeded may yet count as killed.
class Chronicle {
 public:
  Chronicle(const Topology& topology, std::function<Nanos()> clock);

  event::Attempt& begin(TaskId task, std::int64_t number, Slot slot, event::Cause cause);
  /// Null if the slot is free.
  event::Attempt* running(Slot slot) { return lanes_[slot].attempt; }
  /// At the last heartbeat.
  void mark_progress(Slot slot, float progress);
  event::Attempt& end(Slot slot, Report report);

  void note_heartbeat();
  void note(event::Incident incident);

  /// In the order that they began. Their errors last as long as this does.
  const std::deque<event::Attempt>& attempts() const { return attempts_; }
  const std::vector<event::Incident>& incidents() const { return incidents_; }
  const std::vector<Nanos>& heartbeats() const { return heartbeats_; }
  /// No two times that it gives are the same, so that they keep the order of causes.
  Nanos now() { return last_time_ = std::max(clock_(), last_time_ + 1); }

  void record(Recorder& recorder) const;

 private:
  struct Lane {
    event::Attempt* attempt = nullptr;
    std::size_t index = 0;
    double slope = 0;  // of its progress, when it last changed pace
  };

  const Topology& topology_;
  std::function<Nanos()> clock_;
  Nanos last_time_ = -1;
  std::vector<Lane> lanes_;  // by slot
  std::deque<event::Attempt> attempts_;
  std::deque<Report> reports_;  // one for each
  std::vector<event::Incident> incidents_;
  std::vector<Nanos> heartbeats_;
};

}  // namespace mrscope
