#include "core/scenario/sweep.hpp"

#include "core/base/error.hpp"
#include "core/scenario/scenario_run.hpp"

namespace mrscope {
namespace {

Sweep::Point measure(const Scenario& scenario, std::int64_t value,
                     const std::atomic<bool>& cancel) {
  constexpr std::size_t kMostRepeats = 5;
  constexpr Nanos kEnoughTime = 300'000'000;
  std::vector<Sweep::Point> runs;
  for (const Stopwatch clock; runs.size() < kMostRepeats && clock.elapsed() < kEnoughTime;) {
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

}  // namespace

Sweep run_sweep(Scenario scenario, const std::string& setting, const std::atomic<bool>& cancel) {
  Sweep sweep{.setting = setting};
  std::exception_ptr refusal;
  for (const std::int64_t value : {1, 2, 3, 4, 8, 16}) {
    scenario.settings.set(setting, std::to_string(value));
    try {
      sweep.points.push_back(measure(scenario, value, cancel));
    } catch (const Refusal&) {
      refusal = std::current_exception();
    }
  }
  if (sweep.points.empty()) {
    std::rethrow_exception(refusal);
  }
  return sweep;
}

}  // namespace mrscope
