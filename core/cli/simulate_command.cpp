#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/summary.hpp"
#include "core/replay/rate_curve.hpp"
#include "core/scenario/sweep.hpp"
#include "core/simulator/simulate.hpp"

namespace mrscope {
namespace {

struct SimulateArguments {
  std::string scenario;
  /// In the order given, to be set after the scenario's own.
  std::vector<std::function<void(Settings&)>> changes;
  bool no_backups = false;
  bool no_trace = false;
  bool sweep = false;
};

constexpr int kPlotColumns = 56;

std::string rate_plots(const RunResult& result) {
  constexpr auto kHeights = std::to_array({" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  std::string plots;
  for (const auto& [name, bytes] : kRateCurves) {
    const RateCurve curve(result.rates, bytes, result.duration, kPlotColumns);
    plots += fmt::format("{:<8}|", name);
    for (const double rate : curve.columns) {
      plots += kHeights[rate > 0 ? static_cast<std::size_t>(std::ceil(8 * rate / curve.peak)) : 0];
    }
    plots += fmt::format("| up to {}/s, until {}\n", format_size(std::llround(curve.peak)),
                         format_duration(curve.last_moved));
  }
  return plots +
         fmt::format("{:8}0{:>{}}\n", "", format_duration(result.duration), kPlotColumns + 1);
}

std::string sweep_plot(const Scenario& scenario) {
  const Sweep sweep = run_sweep(scenario, "nodes", catch_interrupts());
  const Nanos longest = std::ranges::max(sweep.points, {}, &Sweep::Point::duration).duration;
  std::string plot = "\n  Nodes      Time\n";
  for (const Sweep::Point& point : sweep.points) {
    const std::int64_t length = 1 + (point.duration / (1 + (longest / kPlotColumns)));
    plot += fmt::format("{:>7}{:>10} {:█<{}}\n", format_count(point.value),
                        format_duration(point.duration), "", length);
  }
  return plot;
}

ExitStatus simulate_scenario(const SimulateArguments& arguments) {
  Scenario scenario = load_scenario(arguments.scenario);
  Settings& settings = scenario.settings;
  if (!is_simulation(settings)) {
    throw Refusal(
        "{} has no [simulate] table, so it is a real job: `mrscope run` runs it. "
        "docs/simulate.md shows how to scale its trace up",
        arguments.scenario);
  }
  for (const auto& change : arguments.changes) {
    change(settings);
  }
  settings.backups = settings.backups && !arguments.no_backups;
  if (arguments.no_trace || settings.no_trace) {
    settings.trace.clear();
  } else if (settings.trace.empty()) {
    settings.trace = fs::path(arguments.scenario).filename().replace_extension(".mrt");
  }
  const RunResult result = simulate(settings, {.cancel = &catch_interrupts()});
  if (result.outcome == event::Outcome::kKilled) {
    throw Error("{}", result.error);
  }
  for (const std::string& note : result.notes) {
    print_note("note", note);
  }
  print_result(fmt::format("{}Simulated, not run: {} and {} on {}\n\n{}\n{}",
                           scenario.title.empty() ? "" : printable(scenario.title) + '\n',
                           counted(result.maps, "map"), counted(result.reducers, "reducer"),
                           counted(result.cluster->nodes, "node"), rate_plots(result),
                           job_counter_lines(*result.cluster)));
  if (!result.succeeded()) {
    print_note("error", result.error);
  }
  print_result(fmt::format("\nThe job would {} {}\n{}", result.succeeded() ? "take" : "fail after",
                           format_duration(result.duration), where_things_are(result)));
  if (arguments.sweep) {
    print_result(sweep_plot(scenario));
  }
  return result.succeeded() ? kExitDone : kExitFailed;
}

}  // namespace

void add_simulate_command(Command mrscope) {
  const auto arguments = std::make_shared<SimulateArguments>();
  Command command = mrscope.subcommand(
      "simulate", "Work out how a job would go on a large cluster",
      "mrscope simulate scenarios/sort-experiment/normal.toml --nodes 900 --kill 10-49@120");
  command.required("SCENARIO", arguments->scenario, "A scenario with a [simulate] table");
  for (const std::string name : {"mappers", "reducers", "nodes", "slots", "racks", "threads",
                                 "fail", "slow", "kill", "restart", "chaos", "trace", "report"}) {
    const Option& option = *find_option(name);
    const auto set = option.kind == Option::Kind::kList ? &Settings::add : &Settings::set;
    command.each("--" + name, std::string(option.value_name),
                 name == "trace" ? "Write the trace here (default: the scenario's name, with .mrt)"
                                 : std::string(option.help),
                 [=](const std::string& value) {
                   arguments->changes.emplace_back(std::bind_back(set, name, value));
                 });
  }
  command.each("-D", "KEY=VALUE", "Set a Hadoop property, or simulate.KEY of the model",
               [=](const std::string& assignment) {
                 arguments->changes.emplace_back(std::bind_back(set_property_from, assignment));
               });
  command.flag("--no-backups", arguments->no_backups, "Let stragglers run alone");
  command.flag("--no-trace", arguments->no_trace, "Write no trace");
  command.flag("--sweep", arguments->sweep, "Plot the run time against the number of nodes too");
  command.action([=] { return simulate_scenario(*arguments); });
}

}  // namespace mrscope
