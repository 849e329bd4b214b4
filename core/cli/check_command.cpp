#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/commands.hpp"
#include "core/lesson/check_lesson.hpp"

namespace mrscope {
namespace {

struct CheckArguments {
  std::vector<std::string> paths;
  std::vector<std::string> submissions;
  std::string time_limit;
  std::string junit;
};

Nanos time_limit_of(const CheckArguments& arguments) {
  constexpr double kSecondsForASubmission = 60;
  if (arguments.time_limit.empty()) {
    return arguments.submissions.empty() ? 0 : static_cast<Nanos>(kSecondsForASubmission * 1e9);
  }
  const std::optional<double> seconds = parse_number<double>(arguments.time_limit);
  if (!seconds || *seconds < 1e-3 || *seconds > 1e9) {
    throw Refusal("--time-limit must be a number of seconds, such as 10 or 0.5, not \"{}\"",
                  arguments.time_limit);
  }
  return static_cast<Nanos>(*seconds * 1e9);
}

void print(const CheckResult& result) {
  using enum CheckResult::Verdict;
  print_result(fmt::format("{}  {}{}{}{}{}\n", result.verdict == kPassed ? "ok  " : "FAIL",
                           printable(result.submission.native()),
                           result.submission.empty() ? "" : "  ", printable(result.path.native()),
                           result.title.empty() ? "" : "  ", printable(result.title)));
  for (const std::string& problem : result.problems) {
    if (result.verdict == kInvalid) {
      std::fflush(stdout);
      print_note("error", problem);
    } else {
      print_result(fmt::format("      {}\n", printable(problem)));
    }
  }
}

ExitStatus check(const CheckArguments& arguments) {
  using enum CheckResult::Verdict;
  const std::atomic<bool>& interrupted = catch_interrupts();
  const Nanos time_limit = time_limit_of(arguments);
  if (const std::string start =
          fs::is_regular_file(arguments.junit) ? read_file(arguments.junit, 200) : "";
      !start.empty() && !start.contains("<testsuite")) {
    throw Refusal("{} already exists, and is no JUnit file. Give --junit a new name",
                  arguments.junit);
  }
  const std::vector<fs::path> scenarios = find_scenarios(arguments.paths);
  auto [submissions, notes] = find_submissions(arguments.submissions);
  submissions.resize(std::max<std::size_t>(submissions.size(), 1));
  std::vector<CheckResult> results;
  for (const fs::path& submission : submissions) {
    for (const fs::path& path : scenarios) {
      print(results.emplace_back(
          check_lesson_or_scenario(path, {&interrupted, submission, time_limit})));
      if (interrupted) {
        results.pop_back();
        print_result(submission.empty() ? "" : fmt::format("\n{}", marks_table(results)));
        std::fflush(stdout);
        print_note("error", fmt::format("the check was interrupted after {} of {} runs",
                                        results.size(), submissions.size() * scenarios.size()));
        return kExitFailed;
      }
    }
  }
  if (!arguments.submissions.empty()) {
    print_result(fmt::format("\n{}\n", marks_table(results)));
  }
  const auto passed = std::ranges::count(results, kPassed, &CheckResult::verdict);
  print_result(fmt::format("{} passed, {} failed\n", passed, std::ssize(results) - passed));
  for (const std::string& note : notes) {
    std::fflush(stdout);
    print_note("note", note);
  }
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
  command.required("SCENARIO", arguments->paths, "Scenario or lesson files, or folders of them");
  command.optional("--junit", "FILE", arguments->junit, "Also write the results as JUnit XML");
  command.repeated("--job", "FILE",
                   "Run these job files, or folders of them, in place of each scenario's job",
                   [=](const std::string& path) { arguments->submissions.push_back(path); });
  command.optional("--time-limit", "SECONDS", arguments->time_limit,
                   "Fail a run that takes longer (default: 60 with --job, else none)");
  command.action([=] { return check(*arguments); });
}

}  // namespace mrscope
