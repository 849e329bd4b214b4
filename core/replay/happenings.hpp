// What went on among a cluster's nodes, in one line by time: each attempt's start and end, and
// every incident.
#pragma once

#include "core/trace/trace.hpp"

namespace mrscope {

struct Happening {
  enum class Kind : std::uint8_t { kLaunch, kEnd, kIncident };

  Nanos time = 0;
  Kind kind = Kind::kIncident;
  /// Null for an incident that is about no attempt that ran then.
  const event::Attempt* attempt = nullptr;
  const event::Incident* incident = nullptr;

  bool is(event::What what) const { return incident != nullptr && incident->what == what; }
  bool is_finish() const { return kind == Kind::kEnd && attempt->has_finished(); }
  /// Whether it is a fault, or what was done about one.
  bool is_trouble() const;
};

/// The attempts of each thread or slot, in time order.
using Lanes = std::vector<std::vector<const event::Attempt*>>;
Lanes lanes_of(const Trace& trace);
/// The last one of a lane that had started by then, if any had.
const event::Attempt* latest_in(std::span<const event::Attempt* const> lane, Nanos time);

/// A run with no cluster has none.
std::vector<Happening> happenings_of(const Trace& trace, const Lanes& lanes);

/// From 0 to 1, as Hadoop measures it.
float progress_at(const Trace& trace, const event::Attempt& attempt, Nanos time);

}  // namespace mrscope
