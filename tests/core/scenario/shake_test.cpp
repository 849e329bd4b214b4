#include "core/scenario/shake.hpp"

#include <random>

#include "core/scenario/answer.hpp"
#include "core/scenario/check.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

constexpr std::string_view kMap = "def map(k, v): yield v.split()[0], float(v.split()[1])\n";

std::string readings() {
  std::mt19937 random(3);
  std::string text;
  for (int line = 0; line < 200; ++line) {
    text += fmt::format("city{} {}.{}\n", random() % 6, random() % 40, random() % 10);
  }
  return text;
}

/// Runs the saved scenario and its second variant, and checks that they do differ.
void check_saved(const fs::path& path) {
  Scenario saved = load_scenario(path);
  saved.trusted = true;
  REQUIRE(saved.texts.size() == 1);
  CHECK(lines_of(saved.texts.front().text).size() <= 6);
  CHECK(!Answer::of(ScenarioRun(saved))
             .agrees_with(Answer::of(ScenarioRun(*compared_variant(saved)))));
}

TEST_CASE("shake names each kind of bug, and saves a few lines that show it") {
  const Workspace space;
  space.write("in.txt", readings());
  for (const auto& [code, cause] : Options{
           {"def reduce(k, v): yield k, sum(v) / len(v)\ncombine = reduce",
            "the combiner changes the answer"},
           {"def reduce(k, v): yield k, v[0]", "the reducer depends on the order of its values"},
           {"def reduce(k, v): yield k, max(v)\ndef combine(k, v): yield k.upper(), max(v)",
            "the combiner changes the key"},
           {"def reduce(k, v): yield k, sum(v)\ndef combine(k, v): yield k, (sum(v),)",
            "the combiner changes the answer"},
           {"seen = set()\ndef map(k, v):\n  city = v.split()[0]\n"
            "  if city not in seen: yield city, 1\n  seen.add(city)",
            "the mapper keeps state across records"},
           {"seen = []\ndef reduce(k, v):\n  seen.append(k)\n  yield k, len(seen)",
            "the reducer keeps state across keys"},
           {"def reduce(k, v): yield k, len(v)\ndef partition(k, n): return hash(k) % n",
            "the partitioner sends one key to several reducers"},
           {"import random\ndef reduce(k, v): yield k, random.getrandbits(60)", "run again"}}) {
    INFO(code);
    space.write("job.py", std::string(kMap) + code);
    const Ended ended = run_program(space.path(), {"shake", "job.py", "in.txt"});
    CHECK(ended.status == 1);
    CHECK_SAYS(ended.out, cause);
    check_saved(space / "job-shaken.toml");
    fs::remove(space / "job-shaken.toml");
  }
}

TEST_CASE("shake takes Streaming commands, and one seed gives one result") {
  const Workspace space;
  space.write("in.txt", readings());
  space.write("mean.awk",
              R"({ sum[$1] += $2; ++n[$1] } END { for (k in n) print k "\t" sum[k] / n[k] })");
  Arguments words{"shake",       "-input",   "in.txt",         "-mapper",
                  "tr ' ' '\t'", "-reducer", "awk -f mean.awk"};
  CHECK(run_program(space.path(), words).status == 0);
  words.append_range(Arguments{"-combiner", "awk -f mean.awk", "--seed", "7"});
  CHECK_SAYS(run_program(space.path(), words).out, "the combiner changes the answer");
  check_saved(space / "stream-shaken.toml");
  CHECK(run_program(space.path(), words).status == 1);
  CHECK(read_file(space / "stream-shaken-2.toml") == read_file(space / "stream-shaken.toml"));

  // grep exits with 1 in a split that has no match.
  space.write("rare.txt", "rare\n" + readings());
  CHECK_SAYS(run_program(space.path(), {"shake", "-input", "rare.txt", "-mapper", "grep rare"}).out,
             "fails when it gets only a part of the input");
}

TEST_CASE("shake passes every right job that is shipped, and sums that round differently") {
  for (const fs::path& path : find_scenarios(Arguments{MRSCOPE_SOURCE_DIR "/scenarios/syllabus"})) {
    INFO(path);
    Scenario scenario = load_scenario(path);
    scenario.trusted = true;
    CHECK(shake(scenario, {}, std::atomic(false)).finding.has_value() ==
          (path.stem() == "mean-wrong"));
  }
  for (const char* name :
       {"demo", "wordcount-regex", "wordcount-lower", "wordcount-table", "movie-keys", "movie-load",
        "movie-bulkload", "max-temperature", "total-sort"}) {
    INFO(name);
    const fs::path path = fmt::format("{}/scenarios/{}.toml", MRSCOPE_SOURCE_DIR, name);
    CHECK(!shake(load_scenario(path), {}, std::atomic(false)).finding);
  }
  const Workspace space;
  space.write("in.txt", readings());
  space.write("job.py", std::string(kMap) +
                            "def reduce(k, v):\n  total = 0\n  for x in v: total += x\n"
                            "  yield k, total\ncombine = reduce");
  CHECK(run_program(space.path(), {"shake", "job.py", "in.txt"}).status == 0);
}

TEST_CASE("Two answers agree but for order and rounding") {
  const auto agree = [](std::vector<std::string> a, std::vector<std::string> b) {
    return Answer(std::move(a)).agrees_with(Answer(std::move(b)));
  };
  CHECK(agree({"a\t0.30000000000000004", "b\t1"}, {"b\t1", "a\t0.3"}));
  CHECK(agree({"a\t5.551115123125783e-17"}, {"a\t0.0"}));
  CHECK(agree({"a\t2.67"}, {"a\t2.68"}));
  CHECK(!agree({"a\t2.67"}, {"a\t2.69"}));
  CHECK(!agree({"a\t2.5"}, {"a\t2.6"}));
  CHECK(!agree({"a\t12345678901234567890"}, {"a\t12345678901234567891"}));
  CHECK(!agree({"a\t1", "a\t1"}, {"a\t1"}));
  CHECK(!agree({"a\t1"}, {"b\t1"}));
}

}  // namespace
}  // namespace mrscope::test
