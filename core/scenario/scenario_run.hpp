#pragma once

#include "core/base/folder.hpp"
#include "core/engine/run_job.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

class Table;

/// A scenario, run. Unless it names an output folder, all that it wrote goes when this does.
class ScenarioRun {
 public:
  /// Throws as run_job does.
  explicit ScenarioRun(const Scenario& scenario, const RunControl& control = {});

  const RunResult& result() const { return result_; }
  const Settings& settings() const { return settings_; }
  /// Visits the lines of all part files, in order. A table has a line for each cell: row, TAB,
  /// family:qualifier, TAB, value.
  void each_output_line(const std::function<void(std::string_view)>& visit) const;
  /// Of a table job that loaded its table.
  Table open_table() const;

 private:
  TemporaryFolder folder_;
  Settings settings_;
  RunResult result_;
};

}  // namespace mrscope
