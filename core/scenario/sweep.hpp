#pragma once

#include <atomic>

#include "core/base/clock.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

/// One job, measured under several values of one setting.
struct Sweep {
  struct Point {
    std::int64_t value = 0;
    Nanos duration = 0;
    std::int64_t shuffle_bytes = 0;
  };

  std::string setting;
  std::vector<Point> points;
};

/// `setting` is "mappers", "reducers", "threads" or "nodes". A short run is repeated, and its
/// median taken. A value that is refused, or under which the job fails, is left out.
Sweep run_sweep(Scenario scenario, const std::string& setting, const std::atomic<bool>& cancel);

}  // namespace mrscope
