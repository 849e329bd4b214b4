#include "core/cli/job_main.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/cli/commands.hpp"
#include "core/external/load_job.hpp"
#include "core/jobs/built_in.hpp"

namespace mrscope {

int job_main(int argc, const char* const* argv, Job job, std::source_location caller) {
  Settings settings{.job = job.name};
  std::vector<std::string> paths;
  return run_command_line(argc, argv, [&](Command command) {
    // The window would take its trace for the other job's, and run that one for detail.
    if (is_user_code(job.name) || std::ranges::contains(built_in_jobs(), job.name, &Job::name)) {
      throw Refusal("mrscope has its own use for the name {}. Give the job another", job.name);
    }
    const std::string program = fs::path(argv[0]).filename();
    command.describe(program, job.about, program + " words.txt out --mappers 3 --reducers 2");
    command.required("PATHS", paths, "IN... OUT: what to read, then a new folder to write");
    command.settings(settings);
    command.action([&] {
      if (job.source.empty() && fs::is_regular_file(caller.file_name())) {
        job.source = read_file(caller.file_name());
      }
      take_paths(settings, paths);
      return run_and_report(job, settings);
    });
  });
}

}  // namespace mrscope
