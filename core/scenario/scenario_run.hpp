#pragma once

#include "core/base/folder.hpp"
#include "core/engine/run_job.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

/// A scenario, run. Unless it names an output folder, all that it wrote goes when this does.
class ScenarioRun {
 public:
  /// Throws as run_job does.
  explicit ScenarioRun(const Scenario& scenario, const RunControl& control = {});

  const RunResult& result() const { return result_; }
  const Settings& settings() const { return settings_; }
  /// Visits the lines of all part files, in order.
  void each_output_line(const std::function<void(std::string_view)>& visit) const;

 private:
  TemporaryFolder folder_;
  Settings settings_;
  RunResult result_;
};

}  // namespace mrscope
