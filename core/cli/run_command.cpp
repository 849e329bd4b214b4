#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/summary.hpp"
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
  const Job& job = find_job(settings.job);
  if (paths.size() < 2) {
    throw Refusal("give the input and then OUT, a new folder: mrscope run {} {} out", job.name,
                  paths.front());
  }
  settings.inputs.assign(paths.begin(), paths.end() - 1);
  settings.output = paths.back();

  const RunResult result = [&] {
    ProgressBar bar;
    return run_job(job, settings, {.cancel = &catch_interrupts(), .on_progress = [&](Progress now) {
                                     bar.show(now);
                                   }});
  }();
  print_summary(result, settings);
  return result.succeeded() ? kExitDone : kExitFailed;
}

}  // namespace

void add_run_command(Command mrscope) {
  const auto arguments = std::make_shared<RunArguments>();
  Command command = mrscope.subcommand(
      "run", "Run a job, and record it",
      "mrscope run wordcount words.txt out --mappers 3 --reducers 2 --combiner" + job_list());
  command.required("JOB", arguments->settings.job, "One of the jobs below");
  command.required(
      "PATHS", arguments->paths,
      "IN... OUT: files, folders or patterns to read, then a new folder or a table store");
  command.settings(arguments->settings);
  command.action([=] { return run(arguments->settings, arguments->paths); });
}

}  // namespace mrscope
