#include "gui/model/run.hpp"

#include <ranges>

#include "core/base/embedded.hpp"
#include "core/base/error.hpp"
#include "core/external/history_trace.hpp"
#include "core/external/job_history.hpp"
#include "core/external/load_job.hpp"
#include "core/jobs/built_in.hpp"
#include "core/replay/flat_toml.hpp"
#include "core/scenario/rerun.hpp"

namespace mrscope::gui {

std::shared_ptr<const Run> Run::make(Scenario setup, const RunControl& control) {
  // Looking at a scenario writes nothing where it says to, and needs a trace whatever it says.
  const auto write_nowhere = [](Scenario& job) {
    job.settings.output = job.settings.trace = job.settings.report = "";
    job.settings.no_trace = job.settings.overwrite = false;
  };
  write_nowhere(setup);
  std::ranges::for_each(setup.then, write_nowhere);
  const auto ran = std::make_shared<const ScenarioRun>(setup, control);
  if (ran->result().trace_file.empty()) {
    throw Error("{}", ran->result().error);
  }
  std::shared_ptr<const Run> next;
  for (const ScenarioRun::Round& round : ran->rounds() | std::views::reverse) {
    auto run = std::make_shared<Run>(round.result.trace_file);
    run->setup = setup;
    run->round = round.setup;
    run->job = round.job;
    run->error = round.result.error;
    run->pipeline = ran->rounds().size() > 1 ? ran : nullptr;
    if (!next && round.result.succeeded()) {
      std::uint64_t digest = 0;
      ran->each_output_line(
          [&](std::string_view line) { digest += std::hash<std::string_view>()(line); });
      run->output_digest = digest;
    }
    run->next = std::exchange(next, run);
  }
  return next;
}

std::shared_ptr<const Run> Run::from_trace(const fs::path& path) {
  auto run = std::make_shared<Run>(TracePath(path).get());
  run->round = run->setup = scenario_of(run->replay.trace());
  run->error = run->replay.trace().end().error;
  return run;
}

SourceKind kind_of_source(const fs::path& path) {
  if (fs::is_directory(path)) {
    return fs::exists(trace_file(path)) ? SourceKind::kTrace : SourceKind::kInput;
  }
  if (path.extension() == ".mrt" || is_job_history(path) ||
      (fs::is_regular_file(path) && is_trace_file(path))) {
    return SourceKind::kTrace;
  }
  if (is_python_job(path.native()) ||
      (!fs::exists(path) && std::ranges::contains(built_in_jobs(), path.native(), &Job::name))) {
    return SourceKind::kJob;
  }
  return path.extension() == ".toml" || path.extension() == ".TOML" ? SourceKind::kScenario
                                                                    : SourceKind::kInput;
}

Scenario demo_scenario() {
  return parse_scenario(embedded_file("scenarios/demo.toml"), "demo.toml");
}

std::vector<InlineInput> sample_for(std::string_view job) {
  static const FlatToml samples = read_flat_toml(embedded_file("assets/samples.toml"));
  std::string text = samples.at("wordcount");
  for (const auto& [name, sample] : samples) {  // in sorted order, a longer match comes later
    text = job.starts_with(name) ? sample : text;
  }
  return {{std::string(kInlineInputName), text}};
}

}  // namespace mrscope::gui
