#include <fmt/ranges.h>

#include <ranges>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/summary.hpp"
#include "core/external/load_job.hpp"
#include "core/jobs/built_in.hpp"

namespace mrscope {
namespace {

struct RunArguments {
  Settings settings;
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
  if (settings.job.ends_with(".toml")) {
    throw Refusal("{0} is a scenario, which names its own input. Run it with: mrscope check {0}",
                  settings.job);
  }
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
  command.required("JOB", arguments->settings.job, "A Python job file, or one of the jobs below");
  command.suggest("JOB", [] {
    return built_in_jobs() | std::views::transform(&Job::name) |
           std::ranges::to<std::vector<std::string>>();
  });
  command.required(
      "PATHS", arguments->paths,
      "IN... OUT: files, folders or patterns to read, then a new folder or a table store");
  command.settings(arguments->settings);
  add_side_files_flag(command, "--files", arguments->settings);
  command.action([=] { return run(arguments->settings, arguments->paths); });
}

}  // namespace mrscope
