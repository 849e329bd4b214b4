#include <ranges>

#include "core/base/process.hpp"
#include "core/cli/commands.hpp"
#include "core/external/history_trace.hpp"
#include "core/replay/lineage.hpp"
#include "core/scenario/rerun.hpp"

namespace mrscope {
namespace {

struct WhyArguments {
  std::string trace;
  std::string key;
  std::string language = "en";
  bool trust = false;
};

ExitStatus why(const WhyArguments& arguments) {
  const Replay replay(TracePath(arguments.trace).get());
  Scenario scenario = scenario_of(replay.trace());
  scenario.trusted = arguments.trust;
  const DetailSource source = rerun_for_detail(scenario, replay.trace(), catch_interrupts());
  Lineage lineage = follow_key(replay, arguments.key, source);
  if (!lineage.found() && arguments.key.contains("\\t")) {  // as a tuple's TABs are printed
    lineage = follow_key(replay,
                         arguments.key | std::views::split(Bytes("\\t")) |
                             std::views::join_with('\t') | std::ranges::to<std::string>(),
                         source);
  }
  const Words& words = Words::in(arguments.language);
  if (!lineage.found()) {
    const auto [missing, advice] = summarise(replay, lineage, words);
    print_note("error", fmt::format("{}. {}", missing, advice));
    return kExitFailed;
  }
  describe(replay, lineage, words, INT64_MAX, [](std::string_view line) {
    print_result(line);
    print_result("\n");
  });
  return kExitDone;
}

}  // namespace

void add_why_command(Command mrscope) {
  const auto arguments = std::make_shared<WhyArguments>();
  Command command = mrscope.subcommand("why", "Follow one key from its source lines to the output",
                                       "mrscope why out/_trace.mrt be");
  command.required("TRACE", arguments->trace, "A trace file, or the output folder that has it");
  command.required("KEY", arguments->key, "The key. Put -- before one that starts with a dash");
  command.optional("--language", "CODE", arguments->language, "en (the default) or zh",
                   {"en", "zh"});
  command.flag("--trust", arguments->trust,
               "Let a Python or Streaming job run again, as a trace of over 1 MiB of input needs");
  command.action([=] { return why(*arguments); });
}

}  // namespace mrscope
