#include "tests/support/workspace.hpp"

#include "core/jobs/built_in.hpp"

namespace mrscope::test {

fs::path Workspace::write(const fs::path& name, std::string_view contents) const {
  const fs::path file = path() / name;
  fs::create_directories(file.parent_path());
  write_file(file, contents);
  return file;
}

Settings Workspace::settings(std::string job, std::string_view text, const Options& options) {
  ++runs_;
  Settings settings{.job = std::move(job),
                    .inputs = {write(fmt::format("in{}.txt", runs_), text)},
                    .output = path() / fmt::format("out{}", runs_)};
  for (const auto& [name, value] : options) {
    settings.set(name, value);
  }
  return settings;
}

RunResult run(const Settings& settings, const RunControl& control) {
  return run_job(find_job(settings.job), settings, control);
}

}  // namespace mrscope::test
