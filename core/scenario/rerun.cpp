#include "core/scenario/rerun.hpp"

#include "core/base/error.hpp"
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

}  // namespace

Scenario scenario_of(const Trace& trace) {
  Scenario scenario{.settings = trace.settings()};
  if (trace.job().detailed) {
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
    for (const event::Input& input : trace.all<event::Input>()) {
      if (scenario.texts.empty() && !fs::is_regular_file(input.path)) {
        throw Refusal(
            "a trace of over 1 MiB of input holds no single records, and {} is no longer "
            "there to read them from. Put it back, or run the job again",
            input.path);
      }
    }
    const ScenarioRun run(scenario, {.cancel = &cancel, .focus = focus});
    if (run.result().trace_file.empty() || run.result().outcome == event::Outcome::kKilled) {
      throw Error("{}", run.result().error);
    }
    auto again = std::make_shared<const Trace>(run.result().trace_file);
    if (!read_the_same(trace, *again)) {
      throw Refusal(
          "the input has changed since this run, so its records cannot be worked out "
          "again. Run the job again");
    }
    if (!run.result().succeeded() && trace.end().outcome == event::Outcome::kSucceeded) {
      throw Error("{}", run.result().error);
    }
    return again;
  };
}

}  // namespace mrscope
