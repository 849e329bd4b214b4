// Hadoop's "Job Counters". Unlike the tasks' own counters, they count every attempt.
#pragma once

#include "core/trace/cluster_events.hpp"

namespace mrscope {

struct AttemptCount {
  std::string_view name;
  std::string_view label;  // as Hadoop's console has it
  std::int64_t value = 0;
};

/// In the order that Hadoop prints them, and then the backups, which it does not count.
std::vector<AttemptCount> count_attempts(std::span<const event::Attempt> attempts);

}  // namespace mrscope
