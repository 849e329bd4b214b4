#pragma once

#include "core/engine/run_job.hpp"
#include "core/replay/replay.hpp"
#include "core/scenario/scenario_run.hpp"

namespace mrscope::gui {

/// A recorded run, with the set-up that would make it again.
struct Run {
  /// Runs the job, and returns its first round. One that fails still gives a Run, if it left a
  /// trace.
  static std::shared_ptr<const Run> make(Scenario setup, const RunControl& control = {});
  static std::shared_ptr<const Run> from_trace(const fs::path& path);

  explicit Run(const fs::path& trace) : replay(trace) {}

  Replay replay;
  /// All of it, with a pipeline's later jobs.
  Scenario setup;
  /// Just what runs this round again, for detail.
  Scenario round;
  /// Which job of the pipeline that is, from 0.
  std::size_t job = 0;
  /// A pipeline's next round.
  std::shared_ptr<const Run> next;
  /// Why this round, or the pipeline that ends with it, failed.
  std::string error;
  /// Keeps the earlier rounds' output, which later ones read.
  std::shared_ptr<const ScenarioRun> pipeline;
  /// The same for the same output lines in any order. Known for a run that was made here.
  std::optional<std::uint64_t> output_digest;
};

enum class SourceKind : std::uint8_t { kTrace, kScenario, kJob, kInput };

SourceKind kind_of_source(const fs::path& path);

Scenario demo_scenario();

/// The sample input for a job, from assets/samples.toml.
std::vector<InlineInput> sample_for(std::string_view job);

}  // namespace mrscope::gui
