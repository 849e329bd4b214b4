#include "core/scenario/rerun.hpp"

#include "core/base/error.hpp"
#include "core/external/load_job.hpp"
#include "core/external/properties.hpp"
#include "core/scenario/scenario_run.hpp"

namespace mrscope {
namespace {

/// Whether the maps that ran again had the same splits and read the same bytes.
bool read_the_same(const Trace& first, const Trace& again) {
  const auto same_split = [](const event::Split& a, const event::Split& b) {
    return a.input == b.input && a.start == b.start && a.length == b.length;
  };
  return std::ranges::equal(first.all<event::Split>(), again.all<event::Split>(), same_split) &&
         std::ranges::all_of(again.all<event::Read>(), [&](const event::Read& read) {
           const auto* const before = first.last<event::Read>(read.task);
           return before == nullptr ||
                  (before->checksum == read.checksum && before->end_byte == read.end_byte);
         });
}

/// Whether the same code ran, and each task that ran again counted the same.
bool did_the_same(const Trace& first, const Trace& again) {
  return first.job().source == again.job().source &&
         std::ranges::all_of(again.all<event::Attempt>(), [&](const event::Attempt& attempt) {
           const auto* const before = first.last<event::Attempt>(attempt.task);
           return before == nullptr || before->outcome != event::Outcome::kSucceeded ||
                  attempt.outcome != event::Outcome::kSucceeded ||
                  event::counters_of(before->counters) == event::counters_of(attempt.counters);
         });
}

}  // namespace

Scenario scenario_of(const Trace& trace) {
  Scenario scenario{.settings = trace.settings()};
  if (is_python_job(scenario.settings.job)) {
    const std::string file = property_of(scenario.settings, {property::kJobFile});
    scenario.settings.job = is_python_job(file) ? file : scenario.settings.job;
    scenario.settings.properties.erase(property::kJobFile);
    scenario.job_source = trace.job().source;
  }
  if (!trace.has_records()) {
    scenario.settings.inputs.clear();
  } else if (trace.job().detailed) {
    scenario.settings.inputs.clear();
    scenario.settings.encoding.clear();
    for (const event::Input& input : trace.all<event::Input>()) {
      scenario.texts.emplace_back(std::string(input.name), std::string(input.text));
    }
  }
  return scenario;
}

DetailSource rerun_for_detail(const Scenario& scenario, const Trace& trace,
                              const std::atomic<bool>& cancel) {
  return [&](const Focus& focus) {
    if (!trace.has_records()) {
      throw Refusal("a {} has no records, so there is no key to follow",
                    name_of(trace.job().origin));
    }
    for (const event::Input& input : trace.all<event::Input>()) {
      if (scenario.texts.empty() && !fs::is_regular_file(input.path)) {
        throw Refusal(
            "a trace of over 1 MiB of input holds no single records, and {} is no longer "
            "there to read them from. Put it back, or run the job again",
            input.path);
      }
    }
    Scenario as_traced = scenario;  // the job file may have been edited since
    as_traced.job_source = trace.job().source;
    const ScenarioRun run(as_traced, {.cancel = &cancel, .focus = focus});
    if (run.result().trace_file.empty() || run.result().outcome == event::Outcome::kKilled) {
      throw Error("{}", run.result().error);
    }
    auto again = std::make_shared<const Trace>(run.result().trace_file);
    if (!read_the_same(trace, *again)) {
      throw Refusal(
          "the input has changed since this run, so its records cannot be worked out "
          "again. Run the job again");
    }
    if (runs_user_code(scenario) && !did_the_same(trace, *again)) {
      throw Refusal(
          "the job's code has changed since this run, or gives another answer each time, "
          "so its records cannot be worked out again. Run the job again");
    }
    if (!run.result().succeeded() && trace.end().outcome == event::Outcome::kSucceeded) {
      throw Error("{}", run.result().error);
    }
    return again;
  };
}

}  // namespace mrscope
