// The master and scheduler of real runs, on a simulated clock.
#pragma once

#include "core/engine/run_job.hpp"
#include "core/simulator/model.hpp"

namespace mrscope {

/// Writes the trace to `settings.trace`, if that is given. The result's times are simulated. A job
/// or a cluster past a limit is a Refusal.
RunResult simulate(const Settings& settings, const RunControl& control = {});

/// A sentence for each property that is neither the engine's nor the model's.
std::vector<std::string> unhonoured_in_simulation(Settings settings);

}  // namespace mrscope
