#include <fmt/ranges.h>

#include <ranges>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/run_scenario.hpp"
#include "core/cli/summary.hpp"
#include "core/external/load_job.hpp"
#include "core/jobs/built_in.hpp"

namespace mrscope {
namespace {

struct RunArguments {
  /// The flags change its settings. If JOB is no scenario, that is all it has.
  Scenario scenario;
  bool is_scenario = false;
  std::vector<std::string> paths;
};

std::string job_list() {
  std::string list = "\n\nJobs:";
  for (const Job& job : built_in_jobs()) {
    list += fmt::format("\n  {:<18}{}", job.name, job.about);
  }
  return list;
}

ExitStatus run(Settings settings, const std::vector<std::string>& paths) {
  if (!std::ranges::contains(built_in_jobs(), settings.job, &Job::name) &&
      fs::exists(settings.job + ".py")) {
    throw Refusal("there is no job \"{0}\". Did you mean {0}.py?", settings.job);
  }
  if (!is_user_code(settings.job)) {
    find_job(settings.job);  // a wrong name explains more than a missing path does
  }
  take_paths(settings, paths);
  return run_and_report(load_job(settings, &catch_interrupts()), settings);
}

}  // namespace

void take_paths(Settings& settings, const std::vector<std::string>& paths) {
  if (paths.size() < 2) {
    throw Refusal("give the input and then OUT, a new folder: mrscope run {} {} out", settings.job,
                  paths.front());
  }
  settings.inputs.assign(paths.begin(), paths.end() - 1);
  settings.output = paths.back();
}

ExitStatus run_and_report(const Job& job, const Settings& settings) {
  const RunResult result = [&] {
    ProgressBar bar;
    return run_job(job, settings, {.cancel = &catch_interrupts(), .on_progress = [&](Progress now) {
                                     bar.show(now);
                                   }});
  }();
  print_summary(result, settings);
  return result.succeeded() ? kExitDone : kExitFailed;
}

void add_run_command(Command mrscope) {
  const auto arguments = std::make_shared<RunArguments>();
  Command command = mrscope.subcommand(
      "run", "Run a job, and record it",
      "mrscope run wordcount words.txt out --mappers 3 --reducers 2 --combiner" + job_list());
  Settings& settings = arguments->scenario.settings;
  command.required("JOB", "A Python job file, a scenario, or one of the jobs below",
                   [=](const std::string& job) {
                     arguments->is_scenario = job.ends_with(".toml");
                     arguments->scenario = arguments->is_scenario
                                               ? load_scenario_to_run(job)
                                               : Scenario{.settings = {.job = job}};
                   });
  command.suggest("JOB", [] {
    return built_in_jobs() | std::views::transform(&Job::name) |
           std::ranges::to<std::vector<std::string>>();
  });
  command.required(
      "PATHS", arguments->paths,
      "IN... OUT: files, folders or patterns to read, then a new folder or a table store");
  command.settings(settings);
  add_side_files_flag(command, "--files", settings);
  command.action([=] {
    return arguments->is_scenario ? run_scenario(arguments->scenario, arguments->paths)
                                  : run(arguments->scenario.settings, arguments->paths);
  });
}

}  // namespace mrscope
