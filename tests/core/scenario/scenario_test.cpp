#include "core/scenario/scenario.hpp"

#include <fmt/ranges.h>

#include <pugixml.hpp>

#include "core/jobs/built_in.hpp"
#include "core/scenario/check.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

const std::string kStart = "job = \"wordcount\"\ntext = \"b a b\"\n";

std::string problems_of(const std::string& toml) {
  const Workspace space;
  const CheckResult result = check_scenario(space.write("s.toml", toml));
  CHECK((result.verdict == CheckResult::Verdict::kPassed) == result.problems.empty());
  return fmt::to_string(fmt::join(result.problems, "\n"));
}

TEST_CASE("Each kind of expectation passes when it holds, and shows the difference when not") {
  const std::vector<std::array<std::string, 3>> kinds = {
      {R"(output = { b = 2 })", R"(output = { b = 3 })", R"(output "b": expected "3", got "2")"},
      {R"(output.a = "1")", R"(output.c = "1")", R"(output "c": expected "1", got no such key)"},
      {R"(lines = ["a\t1", "b\t2"])", R"(lines = ["a\t1"])",
       R"(output line 2: expected no more, got "b\t2")"},
      {"counters.MAP_OUTPUT_RECORDS = 3", "counters.MAP_OUTPUT_RECORDS = 4",
       "counter MAP_OUTPUT_RECORDS: expected 4, got 3"},
      {"counters.REJECTED_LINES = 0", "counters.SPILED_RECORDS = 6",
       R"(there is no counter "SPILED_RECORDS". Did you mean SPILLED_RECORDS?)"},
      {"maps = 1", "maps = 2", "maps: expected 2, got 1"},
      {"reducers = 1", "reducers = 0", "reducers: expected 0, got 1"},
      {"spills = 1", "spills = 2", "spills: expected 2, got 1"},
      {"spills_per_map = [1]", "spills_per_map = [1, 1]",
       "spills_per_map: expected [1, 1], got [1]"},
      {"failure = false", "failure = true", "expected a failure, but the job succeeded"},
  };
  for (const auto& [holds, fails, difference] : kinds) {
    CAPTURE(holds);
    CHECK(problems_of(kStart + "[expect]\n" + holds).empty());
    CHECK(problems_of(kStart + "[expect]\n" + fails) == difference);
  }
}

TEST_CASE("A failure passes only if it is the one expected") {
  const std::string failing = "job = \"movie-keys\"\ntext = \"a,b\"\n";
  CHECK(problems_of(failing + "expect.failure = \"a CSV file\"").empty());
  CHECK(problems_of(kStart + "mappers = 99\nexpect.failure = \"fewer bytes\"").empty());
  CHECK_SAYS(problems_of(failing + "expect.failure = \"XML\""), "expected a failure that says");
  CHECK_SAYS(problems_of(failing), "the job failed: ");
}

TEST_CASE("A mistake in a scenario is named with its line") {
  for (const auto& [toml, message] :
       Options{{kStart + "\nreducer = 2",
                R"(s.toml:4: unknown key "reducer". Did you mean "reducers"?)"},
               {kStart + "[expect]\nouput = {}",
                R"(s.toml:4: unknown key "ouput". Did you mean "output"?)"},
               {kStart + "buffer = \"1B\"", "s.toml:3: buffer must be a size"},
               {kStart + "[expect]\nmaps = \"2\"", "s.toml:4: maps must be a whole number"},
               {kStart + "mappers = ", "s.toml:3: this is not valid TOML"},
               {kStart + "out = \"../elsewhere\"",
                "s.toml:3: out must lie in the scenario's own folder"},
               {kStart + "properties.io.sort.mbb = 1", "io.sort.mbb is not honoured"},
               {kStart + "input = \"a.txt\"", "give either input"},
               {"text = \"\"\njob = \"wordcont\"", "s.toml:2: there is no job"},
               {"", "the job is missing"}}) {
    CHECK_SAYS(problems_of(toml), message);
  }
}

TEST_CASE("A scenario finds its input beside itself, and reads back as it was written") {
  const Workspace space;
  const fs::path file = space.write("lesson/s.toml",
                                    "\xef\xbb\xbfjob = \"total-sort\"\r\ninput = "
                                    "\"in.txt\"\r\nbuffer = \"1KB\"\r\ncombiner = false\r\n"
                                    "properties.io.sort.factor = 3\r\n");
  const Scenario scenario = load_scenario(file);
  CHECK(scenario.settings == Settings{.job = "total-sort",
                                      .inputs = {space / "lesson/in.txt"},
                                      .combiner = false,
                                      .buffer_bytes = 1024,
                                      .merge_factor = 3});
  CHECK(parse_scenario(scenario_toml(scenario, file), file).settings == scenario.settings);
}

TEST_CASE("check exits by its worst result, and writes JUnit XML") {
  const Workspace space;
  const auto check = [&] {
    return run_program(space.path(), {"check", "all", "--junit", "results.xml"});
  };
  CHECK(check().status == 2);
  space.write("all/a.toml", kStart + R"(title = "<a> & \u0001")");
  CHECK(check().status == 0);
  space.write("all/deeper/b.toml", kStart + "expect.maps = 2");
  const Ended failed = check();
  CHECK(failed.status == 1);
  CHECK_SAYS(failed.out, "1 passed, 1 failed");
  space.write("all/c.toml", "nonsense");
  CHECK(check().status == 2);

  pugi::xml_document xml;
  REQUIRE(xml.load_file((space / "results.xml").c_str()));
  const auto value = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(xml); };
  CHECK(value("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)") == "311");
  CHECK(value("//testcase[1]/@name") == "<a> & <U+0001>");
  CHECK(value("//testcase/failure/@message") == "maps: expected 2, got 1");
}

TEST_CASE("Every built-in job has a scenario") {
  std::vector<std::string> jobs;
  for (const fs::path& path : find_scenarios(Arguments{MRSCOPE_SOURCE_DIR "/scenarios"})) {
    jobs.push_back(load_scenario(path).settings.job);
  }
  for (const Job& job : built_in_jobs()) {
    INFO(job.name);
    CHECK(std::ranges::contains(jobs, job.name));
  }
}

}  // namespace
}  // namespace mrscope::test
