// The facts that need a cluster: its attempts, and how far the job had come at some place.
#pragma once

#include "core/lesson/facts.hpp"

namespace mrscope {

std::span<const Fact> cluster_facts();

/// From 0 to 1, as in the "map 100% reduce 33%" of Hadoop's console.
double job_progress(const Replay& replay, TaskKind kind, Nanos time);

}  // namespace mrscope
