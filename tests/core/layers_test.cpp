#include <array>

#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

constexpr auto kLayers = std::to_array<std::string_view>(
    {"base", "job", "trace", "input", "shuffle", "table", "cluster", "engine", "simulator", "jobs",
     "external", "replay", "scenario", "lesson", "cli"});

bool may_include(std::string_view folder, std::string_view other) {
  if (folder == "jobs") {  // they show that the job API is enough
    return other == "base" || other == "job" || other == "jobs";
  }
  if (folder == "replay" && (other == "shuffle" || other == "cluster" || other == "engine" ||
                             other == "simulator" || other == "jobs")) {
    return false;  // the trace is the only bridge
  }
  return std::ranges::find(kLayers, other) <= std::ranges::find(kLayers, folder);
}

TEST_CASE("A folder of core includes only the folders before it") {
  const fs::path core = MRSCOPE_SOURCE_DIR "/core";
  int includes = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(core)) {
    if (file.extension() != ".cpp" && file.extension() != ".hpp") {
      continue;
    }
    const std::string folder = *file.lexically_relative(core).begin();
    INFO(file);
    REQUIRE(std::ranges::contains(kLayers, folder));
    for (const std::string& line : lines_of(read_file(file))) {
      if (line.starts_with("#include \"")) {
        INFO(line);
        const fs::path included = line.substr(line.find('"') + 1);
        REQUIRE(*included.begin() == "core");
        CHECK(may_include(folder, std::next(included.begin())->native()));
        ++includes;
      }
    }
  }
  CHECK(includes > 0);
}

}  // namespace
}  // namespace mrscope::test
