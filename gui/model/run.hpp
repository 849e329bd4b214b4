#pragma once

#include "core/engine/run_job.hpp"
#include "core/replay/replay.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope::gui {

/// A recorded run, with the set-up that would make it again.
struct Run {
  /// Runs the job. One that fails still gives a Run, if it left a trace.
  static std::shared_ptr<const Run> make(Scenario setup, const RunControl& control = {});
  static std::shared_ptr<const Run> from_trace(const fs::path& path);

  explicit Run(const fs::path& trace) : replay(trace) {}

  Replay replay;
  Scenario setup;
  /// The same for the same output lines in any order. Known for a run that was made here.
  std::optional<std::uint64_t> output_digest;
};

enum class SourceKind : std::uint8_t { kTrace, kScenario, kInput };

SourceKind kind_of_source(const fs::path& path);

Scenario demo_scenario();

/// The sample input for a job, from assets/samples.toml.
std::vector<InlineInput> sample_for(std::string_view job);

}  // namespace mrscope::gui
