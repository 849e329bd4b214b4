#include "tests/support/workspace.hpp"

#include <catch2/catch_test_macros.hpp>
#include <sstream>

#include "core/base/error.hpp"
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

std::vector<std::string> parts_of(const fs::path& out) {
  std::vector<std::string> parts;
  for (const std::string& name : names_in(out)) {
    if (name.starts_with("part-")) {
      parts.push_back(read_file(out / name));
    }
  }
  return parts;
}

std::string output_of(const fs::path& out) {
  std::string joined;
  for (const std::string& part : parts_of(out)) {
    joined += part;
  }
  return joined;
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& entry : list_folder(folder)) {
    names.push_back(entry.filename());
  }
  return names;
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (; times > 0; --times) {
    all += text;
  }
  return all;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  FAIL("nothing was refused");
  return "";
}

}  // namespace mrscope::test
