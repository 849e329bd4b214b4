#pragma once

#include "core/shuffle/task_scope.hpp"

namespace mrscope {

/// Runs a new object of the job's combiner over sorted records. What it emits is not sorted again,
/// so a combiner must keep the key that it was given.
void run_combiner(const TaskScope& scope, RunSource& records, RecordSink& output);

}  // namespace mrscope
