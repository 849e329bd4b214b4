#include "gui/model/run.hpp"

#include "core/base/embedded.hpp"
#include "core/base/error.hpp"
#include "core/replay/flat_toml.hpp"
#include "core/scenario/rerun.hpp"
#include "core/scenario/scenario_run.hpp"

namespace mrscope::gui {

std::shared_ptr<const Run> Run::make(Scenario setup, const RunControl& control) {
  // Looking at a scenario writes nothing where it says to, and needs a trace whatever it says.
  Settings& settings = setup.settings;
  settings.output = settings.trace = settings.report = "";
  settings.no_trace = settings.overwrite = false;
  const ScenarioRun ran(setup, control);
  if (ran.result().trace_file.empty()) {
    throw Error("{}", ran.result().error);
  }
  auto run = std::make_shared<Run>(ran.result().trace_file);
  run->setup = std::move(setup);
  if (ran.result().succeeded()) {
    std::uint64_t digest = 0;
    ran.each_output_line(
        [&](std::string_view line) { digest += std::hash<std::string_view>()(line); });
    run->output_digest = digest;
  }
  return run;
}

std::shared_ptr<const Run> Run::from_trace(const fs::path& path) {
  auto run = std::make_shared<Run>(path);
  run->setup = scenario_of(run->replay.trace());
  return run;
}

SourceKind kind_of_source(const fs::path& path) {
  if (fs::is_directory(path)) {
    return fs::exists(path / kTraceFileName) ? SourceKind::kTrace : SourceKind::kInput;
  }
  if (path.extension() == ".mrt" || (fs::is_regular_file(path) && is_trace_file(path))) {
    return SourceKind::kTrace;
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
