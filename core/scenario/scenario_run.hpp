#pragma once

#include "core/base/folder.hpp"
#include "core/engine/run_job.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

class Table;

/// A scenario, run. Unless it names an output folder, all that it wrote goes when this does.
class ScenarioRun {
 public:
  struct Round {
    /// One job, with a title, that would run this round again for as long as the ScenarioRun lasts.
    Scenario setup;
    /// Its `trace_file` is this round's trace.
    RunResult result;
    /// A sentence for each property that had no effect.
    std::vector<std::string> unhonoured;
    /// Which job of the pipeline it is a round of, from 0.
    std::size_t job = 0;
  };

  /// Throws as run_job does. A scenario that runs a user's code is refused unless it is trusted.
  explicit ScenarioRun(const Scenario& scenario, const RunControl& control = {});

  /// In order, up to the first that failed. A scenario that is no pipeline has one.
  const std::vector<Round>& rounds() const { return rounds_; }
  // The rest is about the last round.
  const RunResult& result() const { return rounds_.back().result; }
  const Settings& settings() const { return settings_; }
  /// Visits the lines of all part files, in order. A table has a line for each cell: row, TAB,
  /// family:qualifier, TAB, value.
  void each_output_line(const std::function<void(std::string_view)>& visit) const;
  /// Of a table job that loaded its table.
  Table open_table() const;

 private:
  void run_repeatedly(const Scenario& job, const RunControl& control);
  void run_round(Scenario setup, RunControl control);
  void simulate_round(Scenario setup, const RunControl& control);
  /// `before` is null in a job's first round.
  bool is_settled(const Repeat& repeat, const Counters* before);
  void fail(std::string error);

  TemporaryFolder folder_;
  fs::path rounds_folder_;  // of a pipeline
  Settings settings_;
  std::vector<Round> rounds_;
};

}  // namespace mrscope
