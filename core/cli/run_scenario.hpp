// `mrscope run SCENARIO [IN...] OUT`: a scenario's job or pipeline, with its result kept.
#pragma once

#include "core/cli/command_line.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

/// Without what it says of where results go, which is for the command line to say.
Scenario load_scenario_to_run(const std::string& path);

ExitStatus run_scenario(Scenario scenario, const std::vector<std::string>& paths);

}  // namespace mrscope
