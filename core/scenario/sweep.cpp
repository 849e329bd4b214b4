#include "core/scenario/sweep.hpp"

#include "core/base/error.hpp"
#include "core/scenario/scenario_run.hpp"
#include "core/simulator/model.hpp"

namespace mrscope {
namespace {

Sweep::Point measure(const Scenario& scenario, std::int64_t value,
                     const std::atomic<bool>& cancel) {
  constexpr std::size_t kMostRepeats = 5;
  constexpr Nanos kEnoughTime = 300'000'000;
  std::vector<Sweep::Point> runs;
  const std::size_t repeats = is_simulation(scenario.settings) ? 1 : kMostRepeats;
  for (const Stopwatch clock; runs.size() < repeats && clock.elapsed() < kEnoughTime;) {
    const ScenarioRun run(scenario, {.cancel = &cancel});
    if (!run.result().succeeded()) {
      throw Error("{}", run.result().error);
    }
    runs.emplace_back(value, run.result().duration,
                      run.result().counters[Counter::kReduceShuffleBytes]);
  }
  std::ranges::sort(runs, {}, &Sweep::Point::duration);
  return runs[runs.size() / 2];
}

/// Of a large number, halvings and a doubling.
std::vector<std::int64_t> values_for(const Settings& settings, const std::string& setting) {
  const std::int64_t now = std::stoll(find_option(setting)->show(settings));
  if (!is_simulation(settings) || now < 16) {
    return {1, 2, 3, 4, 8, 16};
  }
  return {now / 8, now / 4, now / 2, now, now * 2};
}

}  // namespace

Sweep run_sweep(Scenario scenario, const std::string& setting, const std::atomic<bool>& cancel) {
  Sweep sweep{.setting = setting};
  scenario.settings.output = scenario.settings.trace = scenario.settings.report = "";
  scenario.settings.no_trace = is_simulation(scenario.settings);
  std::exception_ptr problem;
  for (const std::int64_t value : values_for(scenario.settings, setting)) {
    try {
      scenario.settings.set(setting, std::to_string(value));
      sweep.points.push_back(measure(scenario, value, cancel));
    } catch (const Error&) {
      if (cancel) {
        throw;
      }
      problem = std::current_exception();
    }
  }
  if (sweep.points.empty()) {
    std::rethrow_exception(problem);
  }
  return sweep;
}

}  // namespace mrscope
