#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/commands.hpp"
#include "core/scenario/check.hpp"

namespace mrscope {
namespace {

struct CheckArguments {
  std::vector<std::string> paths;
  std::string junit;
};

ExitStatus check(const CheckArguments& arguments) {
  using enum CheckResult::Verdict;
  const std::atomic<bool>& interrupted = catch_interrupts();
  std::vector<CheckResult> results;
  for (const fs::path& path : find_scenarios(arguments.paths)) {
    const CheckResult& result =
        results.emplace_back(check_scenario(path, {.cancel = &interrupted}));
    print_result(fmt::format("{}  {}{}{}\n", result.verdict == kPassed ? "ok  " : "FAIL",
                             printable(path.native()), result.title.empty() ? "" : "  ",
                             printable(result.title)));
    for (const std::string& problem : result.problems) {
      if (result.verdict == kInvalid) {
        std::fflush(stdout);
        print_note("error", problem);
      } else {
        print_result(fmt::format("      {}\n", printable(problem)));
      }
    }
    if (interrupted) {
      print_note("error", "the check was interrupted");
      return kExitFailed;
    }
  }
  const auto passed = std::ranges::count(results, kPassed, &CheckResult::verdict);
  print_result(fmt::format("{} passed, {} failed\n", passed, std::ssize(results) - passed));
  if (!arguments.junit.empty()) {
    write_file(arguments.junit, junit_xml(results));
  }
  if (std::ranges::contains(results, kInvalid, &CheckResult::verdict)) {
    return kExitRefused;
  }
  return passed == std::ssize(results) ? kExitDone : kExitFailed;
}

}  // namespace

void add_check_command(Command mrscope) {
  const auto arguments = std::make_shared<CheckArguments>();
  Command command = mrscope.subcommand("check", "Run scenarios, and compare with what they expect",
                                       "mrscope check scenarios --junit results.xml");
  command.required("SCENARIO", arguments->paths, "Scenario files, or folders of them");
  command.optional("--junit", "FILE", arguments->junit, "Also write the results as JUnit XML");
  command.action([=] { return check(*arguments); });
}

}  // namespace mrscope
