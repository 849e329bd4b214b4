// From a trace back to a job that can be run: for changing its settings, and for detail on demand.
#pragma once

#include <atomic>

#include "core/replay/task_records.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

/// The traced job, on the input that the trace holds or else on the files that it names. A Python
/// job gets the traced text as its `job_source`. It is not trusted.
Scenario scenario_of(const Trace& trace);

/// Runs `scenario`, which made `trace`, again for detail. It refuses if the input is gone or is no
/// longer what the trace read, and if a user's code would run and is not trusted. All three must
/// outlast what is returned.
DetailSource rerun_for_detail(const Scenario& scenario, const Trace& trace,
                              const std::atomic<bool>& cancel);

}  // namespace mrscope
