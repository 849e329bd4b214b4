#include "core/cli/run_scenario.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/summary.hpp"
#include "core/external/properties.hpp"
#include "core/scenario/scenario_run.hpp"
#include "core/simulator/simulate.hpp"

namespace mrscope {
namespace {

void replace_inputs(Scenario& scenario, std::span<const std::string> inputs) {
  Settings& settings = scenario.settings;
  if (settings.properties.contains(property::kInputMappers) &&
      inputs.size() != settings.inputs.size()) {
    throw Refusal("the scenario has a mapper for each of its {}. Give as many, in the same order",
                  counted(std::ssize(settings.inputs), "input"));
  }
  scenario.texts.clear();
  settings.inputs.assign_range(inputs);
}

/// A line for each round, and once each the notes that the last round's summary will not give.
void print_rounds(const ScenarioRun& ran) {
  std::set<std::string> told(std::from_range, ran.result().notes);
  for (int number = 0; const ScenarioRun::Round& round : ran.rounds()) {
    for (const std::string& note : round.result.notes) {
      if (told.insert(note).second) {
        print_note("note", note);
      }
    }
    print_result(fmt::format("round-{:<6}{:>10}  {}\n", ++number,
                             format_duration(round.result.duration), printable(round.setup.title)));
  }
  print_result("\n");
}

}  // namespace

Scenario load_scenario_to_run(const std::string& path) {
  Scenario scenario = load_scenario(path);
  Settings& settings = scenario.settings;
  if (is_simulation(settings)) {
    throw Refusal("{0} is a simulation. Run it with: mrscope simulate {0}", path);
  }
  settings.trace = settings.report = "";
  settings.overwrite = settings.append = settings.no_trace = false;
  scenario.trusted = true;  // as a job file that is named here is
  return scenario;
}

ExitStatus run_scenario(Scenario scenario, const std::vector<std::string>& paths) {
  Settings& settings = scenario.settings;
  if (paths.size() > 1) {
    replace_inputs(scenario, std::span(paths).first(paths.size() - 1));
  }
  settings.output = paths.back();
  if (is_pipeline(scenario) && (settings.overwrite || settings.no_trace ||
                                !settings.trace.empty() || !settings.report.empty())) {
    throw Refusal(
        "a pipeline keeps each round and its trace in a new folder, so it takes no "
        "--overwrite, --trace, --no-trace or --report");
  }
  std::optional<ProgressBar> bar(std::in_place);
  const ScenarioRun ran(scenario, {.cancel = &catch_interrupts(),
                                   .on_progress = [&](Progress now) { bar->show(now); }});
  bar.reset();
  if (is_pipeline(scenario)) {
    print_rounds(ran);
  }
  print_summary(
      ran.result(), ran.settings(),
      is_pipeline(scenario)
          ? fmt::format("{} has the rounds so far. Remove it to try again there", paths.back())
          : "");
  return ran.result().succeeded() ? kExitDone : kExitFailed;
}

}  // namespace mrscope
