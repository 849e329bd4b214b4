#pragma once

#include <string>

#include "core/trace/attempt_counts.hpp"

namespace mrscope {

class Master;
struct Topology;

/// What a job's attempts came to, for summaries and reports.
struct ClusterResult {
  struct Attempt : event::Timed {
    std::int64_t node = 0;
    event::Cause cause{};
    event::Outcome outcome{};
    /// Why it failed or was killed.
    std::string why;
  };

  static ClusterResult of(Master& master, const Topology& topology);

  std::int64_t nodes = 0;
  std::int64_t slots = 0;  // of each
  std::int64_t failed_fetches = 0;
  /// In the order that they began.
  std::vector<Attempt> attempts;
  std::vector<AttemptCount> counts;
};

}  // namespace mrscope
