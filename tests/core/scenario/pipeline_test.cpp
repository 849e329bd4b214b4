// Pipelines, and the syllabus on random input against calculations that use no MapReduce.
#include <fmt/ranges.h>

#include <queue>
#include <random>
#include <set>

#include "core/scenario/answer.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Strings = std::vector<std::string>;

struct Syllabus : Workspace {
  Strings run(const std::string& name, const Strings& texts) {
    Scenario scenario =
        load_scenario(fmt::format("{}/scenarios/syllabus/{}.toml", MRSCOPE_SOURCE_DIR, name));
    scenario.trusted = true;
    scenario.settings.mappers = 4;
    scenario.settings.inputs.clear();
    for (const std::string& text : texts) {
      scenario.settings.inputs.push_back(
          write(fmt::format("f{}", scenario.settings.inputs.size()), text));
    }
    if (fs::exists(path() / "customers.csv")) {
      scenario.settings.properties["mrscope.job.files"] = path() / "customers.csv";
    }
    const ScenarioRun ran(scenario);
    REQUIRE(ran.result().error.empty());
    return lines_of(output_of(ran.settings().output));
  }

  void check(const std::string& name, const Strings& texts, const Strings& expected) {
    INFO(name);
    REQUIRE(!expected.empty());
    const Answer got(run(name, texts));
    CHECK(got.lines_not_in(Answer(expected)).empty());
    CHECK(Answer(expected).lines_not_in(got).empty());
  }

  int below(int limit) { return static_cast<int>(random() % limit); }

  std::mt19937 random{11};
};

TEST_CASE("The syllabus: grep, mean and inverted index") {
  Syllabus course;
  std::string log;
  std::string readings;
  Strings matching;
  Strings files(3);
  std::map<int, std::pair<double, int>> sums;
  std::map<int, std::set<std::string>> index;
  for (int line = 0; line < 200; ++line) {
    const int key = course.below(60);
    log += fmt::format("{} {}\n", line, key % 3 == 0 ? "WARN" : "INFO");
    if (key % 3 == 0) {
      matching.push_back(fmt::format("{} WARN", line));
    }
    readings += fmt::format("c{} {}\n", key, line * 0.25);
    sums[key].first += line * 0.25;
    sums[key].second += 1;
    files[line % 3] += fmt::format("W{},{}", key, line % 5 == 0 ? '\n' : ' ');
    index[key].insert(fmt::format("f{}", line % 3));
  }
  Strings means;
  Strings entries;
  for (const auto& [key, sum] : sums) {
    means.push_back(fmt::format("c{}\t{:.12f}", key, sum.first / sum.second));
    entries.push_back(fmt::format("w{}\t{}", key, fmt::join(index[key], ",")));
  }
  course.check("grep", {log}, matching);
  course.check("mean", {readings}, means);
  course.check("inverted-index", files, entries);
  CHECK(!Answer(course.run("mean-wrong", {readings})).agrees_with(Answer(means)));
}

TEST_CASE("The syllabus: joins, pairs and stripes") {
  Syllabus course;
  std::string customers;
  std::string orders;
  Strings joined;
  for (int customer = 0; customer < 20; customer += 2) {
    customers += fmt::format("{0},\"Name, {0}\"\n", customer);
  }
  for (int order = 0; order < 50; ++order) {
    const int customer = course.below(20);
    orders += fmt::format("{},item{}\n", customer, order);
    if (customer % 2 == 0) {
      joined.push_back(fmt::format("{0}\tName, {0}\titem{1}", customer, order));
    }
  }
  course.check("reduce-side-join", {customers, orders}, joined);

  std::string baskets;
  std::map<std::pair<int, int>, int> together;
  for (int basket = 0; basket < 60; ++basket) {
    const std::vector items{course.below(9), course.below(9), course.below(9), course.below(9)};
    baskets += fmt::format("{}\n", fmt::join(items, " "));
    for (int pair = 0; pair < 81; ++pair) {
      if (pair / 9 != pair % 9 && std::ranges::contains(items, pair / 9) &&
          std::ranges::contains(items, pair % 9)) {
        ++together[{pair / 9, pair % 9}];
      }
    }
  }
  Strings counts;
  for (const auto& [pair, count] : together) {
    counts.push_back(fmt::format("{}\t{}\t{}", pair.first, pair.second, count));
  }
  course.check("pairs", {baskets}, counts);
  course.check("stripes", {baskets}, counts);

  course.write("customers.csv", customers);
  course.check("map-side-join", {orders}, joined);
}

TEST_CASE("The syllabus: matrix product") {
  constexpr int kRows = 3;
  constexpr int kInner = 11;
  constexpr int kColumns = 4;
  Syllabus course;
  std::map<std::pair<int, int>, int> a;
  std::map<std::pair<int, int>, int> b;
  std::string cells;
  for (int j = 0; j < kInner; ++j) {
    for (int i = 0; i < kRows; ++i) {
      cells += fmt::format("A {} {} {}\n", i, j, a[{i, j}] = course.below(19) - 9);
    }
    for (int k = 0; k < kColumns; ++k) {
      cells += fmt::format("B {} {} {}\n", j, k, b[{j, k}] = course.below(19) - 9);
    }
  }
  Strings product;
  for (int cell = 0; cell < kRows * kColumns; ++cell) {
    int sum = 0;
    for (int j = 0; j < kInner; ++j) {
      sum += a[{cell / kColumns, j}] * b[{j, cell % kColumns}];
    }
    product.push_back(fmt::format("{}\t{}\t{}.0", cell / kColumns, cell % kColumns, sum));
  }
  course.check("matrix-product", {cells}, product);
}

TEST_CASE("The syllabus: breadth-first search and PageRank") {
  constexpr int kNodes = 20;
  Syllabus course;
  std::vector<std::set<int>> links(kNodes);
  std::string graph;
  std::string pages;
  for (int node = 0; node < kNodes; ++node) {
    links[node] = {course.below(kNodes), course.below(kNodes)};
    graph += fmt::format("{} {} {}\n", node, node == 0 ? "0" : "inf", fmt::join(links[node], " "));
    pages += fmt::format("{} 1 {}\n", node, fmt::join(links[node], " "));
  }
  const auto second_column = [](const Strings& lines) {
    std::map<int, double> column;
    for (const std::string& line : lines) {
      column[std::stoi(line)] = std::stod(line.substr(line.find('\t')));
    }
    REQUIRE(column.size() == kNodes);
    return column;
  };

  std::vector<double> distances(kNodes, INFINITY);
  distances[0] = 0;
  for (std::queue<int> waiting({0}); !waiting.empty(); waiting.pop()) {
    for (const int next : links[waiting.front()]) {
      if (std::isinf(distances[next])) {
        distances[next] = distances[waiting.front()] + 1;
        waiting.push(next);
      }
    }
  }
  for (const auto& [node, distance] : second_column(course.run("breadth-first", {graph}))) {
    CHECK(distance == distances[node]);
  }

  std::vector<double> ranks(kNodes, 1);
  for (int round = 0; round < 500; ++round) {
    std::vector<double> next(kNodes, 0.15);
    for (int node = 0; node < kNodes; ++node) {
      for (const int link : links[node]) {
        next[link] += 0.85 * ranks[node] / static_cast<double>(links[node].size());
      }
    }
    ranks = next;
  }
  for (const auto& [node, rank] : second_column(course.run("pagerank", {pages}))) {
    CHECK(std::abs(rank - ranks[node]) < 0.01);
  }
}

struct PipelineSpace : Workspace {
  Scenario load(std::string_view toml) const {
    write("halve.py",
          "import mrscope\ndef map(k, v):\n  mrscope.count('LEFT', int(v) // 2)\n"
          "  yield int(v) // 2, None");
    Scenario scenario = load_scenario(write("s.toml", toml));
    scenario.trusted = true;
    return scenario;
  }
};

TEST_CASE("A pipeline repeats, chains, and gives inputs their own mappers") {
  const PipelineSpace space;
  space.write("extra.txt", "b\n");
  const Scenario scenario = space.load(R"(job = "halve.py"
text = "9"
repeat = { until_same = "LEFT" }
[[then]]
title = "Mix"
input = [{ path = "@previous", mapper = "tr 0 a" }, { path = "extra.txt", mapper = "tr b c" }]
cmdenv = ["A=b"]
files = ["extra.txt"]
stream = { reducer = "cut -f1" }
[[then]]
job = "wordcount"
)");
  const fs::path copy = space.write("sub/copy.toml", "");
  write_scenario(scenario, copy);
  Scenario saved = load_scenario(copy);
  CHECK(!saved.trusted);
  saved.trusted = true;
  for (const Scenario& each : {scenario, saved}) {
    const ScenarioRun ran(each);
    REQUIRE(ran.rounds().size() == 7);  // 4, 2, 1, 0, 0, and two more jobs
    CHECK(output_of(ran.settings().output) == "a\t1\nc\t1\n");
    CHECK(ran.rounds()[1].setup.title == "halve.py, round 2");
    CHECK(ran.rounds()[5].setup.title == "Mix");
    const ScenarioRun second(ran.rounds()[1].setup);
    CHECK(output_of(second.settings().output) == "2\n");
    CHECK(fs::exists(ran.rounds()[1].result.trace_file));
  }
}

TEST_CASE("The run command runs a scenario into OUT, on other input and with other flags") {
  const PipelineSpace space;
  const auto run = [&](Strings words) {
    words.insert(words.begin(), {"run", "s.toml"});
    return run_program(space.path(), words);
  };
  space.write("other.txt", "40\n");
  space.load("job = 'wordcount'\ntext = 'b a b'\nreducers = 3\nout = 'own'\noverwrite = true");
  CHECK(run({"out", "--reducers", "1"}).status == 0);
  CHECK(read_file(space / "out/part-r-00000") == "a\t1\nb\t2\n");
  CHECK_FALSE(fs::exists(space / "own"));
  CHECK_SAYS(run({"other.txt", "out"}).err, "already exists");
  CHECK_SAYS(run({"other.txt", "out", "--overwrite"}).out, "3 reducers");
  CHECK(output_of(space / "out") == "40\t1\n");

  space.load("job = 'halve.py'\ntext = '9'\nrepeat = { until_zero = 'LEFT', at_most = 5 }");
  const Ended settled = run({"rounds"});
  CHECK_SAYS(settled.out, "halve.py, round 4");
  CHECK(settled.err.empty());
  CHECK(output_of(space / "rounds/round-4") == "0\n");
  CHECK(run({"rounds"}).status == 2);
  CHECK_SAYS(run({"more", "--trace", "t.mrt"}).err, "takes no");
  const Ended unsettled = run({"other.txt", "more"});
  CHECK(unsettled.status == 1);
  CHECK_SAYS(unsettled.err, "more has the rounds so far");

  space.load("job = 'halve.py'\ninput = [{ path = 'other.txt', mapper = 'map' }]");
  CHECK_SAYS(run({"other.txt", "other.txt", "joined"}).err, "Give as many");
}

TEST_CASE("A pipeline that does not settle, or is not well written, says so") {
  const PipelineSpace space;
  const std::string start = "job = 'halve.py'\ntext = '9'\n";
  const auto error = [&](const std::string& rest) {
    return ScenarioRun(space.load(start + rest)).result().error;
  };
  CHECK(error("repeat = { at_most = 2 }").empty());
  CHECK_SAYS(error("repeat = { until_zero = 'LEFT', at_most = 2 }"), "not settled after 2 rounds");
  CHECK_SAYS(error("repeat = { until_zero = 'LEFF' }"), "no counter LEFF");
  for (const auto& [rest, words] :
       Options{{"repeat = { until = 'LEFT' }", "s.toml:3: unknown key \"until\""},
               {"[[then]]\nreducers = 2", "s.toml:3: the job is missing"},
               {"[[then]]\njob = 'wordcount'\ntext = 'a'", "s.toml:5: text has no place"},
               {"[compare]\ntrace = 'elsewhere'", "s.toml:4: trace is no setting"},
               {"trusted = true", "s.toml:3: unknown key"}}) {
    CHECK_SAYS(refusal_of([&] { error(rest); }), words);
  }
  CHECK(runs_user_code(space.load("job = 'wordcount'\ntext = 'a'\n[[then]]\njob = 'halve.py'")));
}

}  // namespace
}  // namespace mrscope::test
