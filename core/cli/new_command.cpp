#include "core/base/embedded.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/cli/commands.hpp"
#include "core/external/load_job.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {
namespace {

ExitStatus write_starter(const std::string& name) {
  const fs::path job = is_python_job(name) ? name : name + ".py";
  const fs::path path = fs::path(job).replace_extension(".toml");
  if (job.filename() == ".py") {
    throw Refusal("give the job a name, as in: mrscope new lengths");
  }
  for (const fs::path& file : {job, path}) {
    if (fs::exists(fs::symlink_status(file))) {
      throw Refusal("{} already exists. Choose another name", file.native());
    }
  }
  fs::create_directories(fs::absolute(job).parent_path());
  write_file(job, embedded_file("core/cli/starter/job.py"));

  const Scenario scenario{.title = job.stem(),
                          .settings = {.job = job, .mappers = 2, .reducers = 2},
                          .texts = {{"", "to be or\nnot to be\n"}}};
  write_file(path, scenario_toml(scenario, path) +
                       std::string(embedded_file("core/cli/starter/expect.txt")));
  print_result(
      fmt::format("Wrote {} and {}. Give the second to `mrscope view` or `mrscope check`\n",
                  printable(job.native()), printable(path.native())));
  return kExitDone;
}

}  // namespace

void add_new_command(Command mrscope) {
  const auto name = std::make_shared<std::string>();
  Command command = mrscope.subcommand("new", "Write a Python job to start from, and its scenario",
                                       "mrscope new lengths && mrscope view lengths.toml");
  command.required("NAME", *name, "It writes NAME.py and NAME.toml");
  command.action([=] { return write_starter(*name); });
}

}  // namespace mrscope
