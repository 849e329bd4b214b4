// What Hadoop itself gave for the same input and flags. tests/golden/README.md has the format.
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

void check_case(const fs::path& folder) {
  const Workspace space;
  const auto hadoop = nlohmann::json::parse(read_file(folder / "case.json"));
  const bool streams = hadoop.at("job") == "stream";
  Arguments arguments = streams ? Arguments{"stream", "-output", space / "out", "-input"}
                                : Arguments{"run", hadoop.at("job")};
  for (const char* const list : {"inputs", "args"}) {
    arguments.append_range(hadoop.at(list).get<Arguments>());
  }
  if (!streams) {
    arguments.push_back(space / "out");
  }
  arguments.append_range(Arguments{"--report", space / "report.json"});
  const Ended ended = run_program(folder, arguments);
  INFO(ended.err);
  REQUIRE(ended.status == 0);

  const auto ours = nlohmann::json::parse(read_file(space / "report.json"));
  CHECK(ours.at("splits").dump() == hadoop.at("splits").dump());
  if (hadoop.contains("unstable")) {
    for (const auto& [name, count] : hadoop.at("counters").items()) {
      CAPTURE(name);
      CHECK(ours.at("counters").at(name).dump() == count.dump());
    }
  } else {
    CHECK(ours.at("counters").dump() == hadoop.at("counters").dump());
    CHECK(ours.at("spills_per_map").dump() == hadoop.at("spills_per_map").dump());
  }
  if (hadoop.contains("job_counters")) {
    CHECK(ours.at("job_counters").dump() == hadoop.at("job_counters").dump());
  }

  std::vector<std::string> names = names_in(space / "out");
  CHECK(names.front() == "_SUCCESS");
  std::erase_if(names, [](const std::string& name) { return name.starts_with('_'); });
  CHECK(names == names_in(folder / "expected"));
  CHECK((parts_of(space / "out") == parts_of(folder / "expected")));
}

TEST_CASE("Splits, spills, counters and output bytes are Hadoop's in every golden case") {
  int cases = 0;
  for (const fs::path& folder : list_folder(MRSCOPE_SOURCE_DIR "/tests/golden")) {
    if (fs::exists(folder / "case.json")) {
      ++cases;
      INFO(folder.filename());
      check_case(folder);
    }
  }
  CHECK(cases >= 40);
}

}  // namespace
}  // namespace mrscope::test
