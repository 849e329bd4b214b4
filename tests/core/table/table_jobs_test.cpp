#include <fmt/ranges.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "core/base/error.hpp"
#include "core/job/put.hpp"
#include "core/jobs/built_in.hpp"
#include "core/scenario/check.hpp"
#include "core/trace/trace.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Lines loaded(const Settings& settings, const Scan& scan = {}) {
  const RunResult result = run(settings);
  INFO(result.error);
  REQUIRE(result.succeeded());
  return cells_of(settings.output, result.table->name, scan);
}

Lines steps_of(const RunResult& result) {
  const Trace trace(result.trace_file);
  Lines steps;
  for (const event::TableStep& step : trace.all<event::TableStep>()) {
    steps.push_back(fmt::format("{} {} {} {} {} {}", step.task.name(), name_of(step.action),
                                step.region, step.row, step.bytes, step.outputs));
  }
  return steps;
}

TEST_CASE("wordcount-table has a row for each word") {
  Workspace workspace;
  CHECK(loaded(workspace.settings("wordcount-table", "To be\n\nBE  好\n", {{"reducers", "2"}})) ==
        Lines{"be content:count=2", "be content:word=be", "to content:count=1",
              "to content:word=to", "好 content:count=1", "好 content:word=好"});

  const Settings long_word =
      workspace.settings("wordcount-table", "a\na\na " + std::string(32768, 'x') + "\n");
  const RunResult result = run(long_word);
  CHECK(cells_of(long_word.output, "wordcounthbase").front() == "a content:count=3");
  CHECK_THAT(read_file(result.rejected_file), ContainsSubstring(".txt:3\ta word is over"));
}

TEST_CASE("A rating is a row of four cells, and the rate is a double") {
  Workspace workspace;
  const Settings settings =
      workspace.settings(GENERATE("movie-load", "movie-bulkload"),
                         R"({"movie":1193,"rate":5,"timeStamp":"978300760","uid":1})");
  CHECK(loaded(settings) == Lines{"01193_978300760 cf:Uid=1", "01193_978300760 cf:movie=1193",
                                  "01193_978300760 cf:rate=5.0",
                                  "01193_978300760 cf:timeStamp=978300760"});
  std::string rate;
  Table(fs::path(settings.output) / "tables/movie_22")
      .scan({.columns = {"cf:rate"}}, [&](const Cell& cell) { rate = cell.value; });
  CHECK(to_string_binary(rate) == R"(@\x14\x00\x00\x00\x00\x00\x00)");
}

TEST_CASE("Ratings that share a key are numbered by file and offset") {
  Workspace workspace;
  Settings settings = workspace.settings(GENERATE("movie-load", "movie-bulkload"),
                                         rating("7", "1", 30) + rating("007", "1", 20),
                                         {{"buffer", "100B"}, {"mappers", "4"}});
  // This larger file's splits run first. Its second key sorts between the numbered ones and theirs.
  settings.inputs.push_back(workspace.write(
      "second.txt", rating("7", "1", 10) + rating("7", "1!", 40) + rating("7", "1#000002", 50)));
  const Scan uids{.columns = {"cf:Uid"}};
  CHECK(loaded(settings, uids) == Lines{"00007_1 cf:Uid=30", "00007_1! cf:Uid=40",
                                        "00007_1#000002 cf:Uid=20", "00007_1#000003 cf:Uid=10"});

  settings.overwrite = true;
  settings.set("movie.keep", "first");
  const RunResult result = run(settings);
  CHECK(cells_of(settings.output, "movie_22", uids) ==
        Lines{"00007_1 cf:Uid=30", "00007_1! cf:Uid=40"});
  CHECK(result.counters.own() ==
        Counters::Own{{"DROPPED_LINES", 2}, {"REJECTED_LINES", 1}, {"ROW_KEY_COLLISIONS", 2}});
}

TEST_CASE("Puts and bulk load give the same cells, however the job is cut up") {
  Workspace workspace;
  const std::string text = "movie,rate\n\n" + ratings(400) + "{\"movie\":\n";
  const Lines expected = loaded(workspace.settings("movie-load", text));
  REQUIRE(expected.size() == 4 * 400);

  const std::string job = GENERATE("movie-load", "movie-bulkload");
  const Options options =
      GENERATE(Options{{"regions", "4"}, {"mappers", "3"}},
               Options{{"split-keys", "00080,00010_1#000002"}, {"reducers", "3"}},
               Options{{"reducers", "3"},
                       {"buffer", "2KB"},
                       {"hbase.hregion.memstore.flush.size", "4KB"},
                       {"hbase.hregion.max.filesize", "25KB"},
                       {"hbase.hstore.compactionThreshold", "3"}});
  CAPTURE(job, options);
  const Settings settings = workspace.settings(job, text, options);
  const RunResult result = run(settings);
  CHECK(cells_of(settings.output, "movie_22") == expected);
  CHECK(result.table->regions >= 3);
  CHECK(result.blank_lines == 1);
  CHECK(result.counters.find("REJECTED_LINES") == 2);
  CHECK(result.counters[Counter::kReduceOutputRecords] == 400);
  CHECK((result.table->written.log == 0) == (job == "movie-bulkload"));
}

TEST_CASE("A table's steps do not depend on the threads") {
  Workspace workspace;
  const auto steps_on = [&](const std::string& threads) {
    return steps_of(run(workspace.settings("movie-load", ratings(60),
                                           {{"threads", threads},
                                            {"reducers", "4"},
                                            {"regions", "2"},
                                            {"hbase.hregion.memstore.flush.size", "1KB"}})));
  };
  const Lines steps = steps_on("1");
  CHECK(steps.size() > 60);
  CHECK(steps_on("4") == steps);
}

TEST_CASE("Without detail, a trace adds Puts up, and the sums are those of the table") {
  Workspace workspace;
  const Settings settings =
      workspace.settings("movie-load", ratings(25'000), {{"regions", "3"}, {"reducers", "2"}});
  const RunResult result = run(settings);
  const Trace trace(result.trace_file);
  REQUIRE(!trace.job().detailed);
  TableBytes written;
  std::int64_t puts = 0;
  for (const event::TableStep& step : trace.all<event::TableStep>()) {
    written.add(step);
    puts += step.action == event::TableAction::kPut ? step.puts : 0;
  }
  CHECK(trace.all<event::TableStep>().size() == (2 * 3) + 3);
  CHECK(puts == 25'000);
  CHECK(written.total() == result.table->written.total());
  std::int64_t on_disk = 0;
  for (const fs::path& file : list_folder(fs::path(settings.output) / "tables/movie_22/data/cf")) {
    on_disk += static_cast<std::int64_t>(fs::file_size(file));
  }
  CHECK(written.flushes == on_disk);
}

struct FailsOnce : Reducer<Text, Count, Text, Put> {
  static inline bool has_failed = false;

  void reduce(Text word, Values<Count>& /*counts*/) override {
    if (word == "z" && !std::exchange(has_failed, true)) {
      throw Error("the reducer broke");
    }
    for (std::size_t copy = 0; copy < 2 * RecordBatch::kRecords; ++copy) {
      emit(word, Put().add("cf", "q", "v"));
    }
  }
};

struct LineMapper : Mapper<Text, Count> {
  void map(Offset /*offset*/, Text line) override { emit(line, 1); }
};

TEST_CASE("A reducer that fails half way leaves no mark, so running it again gives one table") {
  Workspace workspace;
  const Job job = JobBuilder<LineMapper, FailsOnce>("flaky", "").puts_to("t", {"cf"}).build();
  Settings settings = workspace.settings("flaky", "a\n", {{"versions", "5"}, {"append", "true"}});
  REQUIRE(run_job(job, settings).succeeded());
  settings.inputs = {workspace.write("more.txt", "b\nz\n")};
  FailsOnce::has_failed = false;
  CHECK(run_job(job, settings).error == "the reducer broke");
  CHECK(cells_of(settings.output, "t") == Lines{"a cf:q=v"});
  CHECK(run_job(job, settings).succeeded());
  CHECK(cells_of(settings.output, "t", {.versions = 5}).size() == 3);
}

TEST_CASE("A table that exists is refused, replaced or added to") {
  Workspace workspace;
  Settings settings = workspace.settings(GENERATE("movie-load", "movie-bulkload"),
                                         rating("1", "1", 1) + rating("9", "1", 2),
                                         {{"versions", "2"}, {"regions", "2"}});
  const Scan uids{.columns = {"cf:Uid"}};
  const Lines first = loaded(settings, uids);
  CHECK_THROWS_WITH(run(settings), ContainsSubstring("movie_22 already exists"));

  settings.overwrite = true;
  settings.inputs = {workspace.write("bad.csv", "1,2,3\n")};
  const RunResult failed = run(settings);
  CHECK_THAT(failed.error, ContainsSubstring("a CSV file"));
  CHECK(fs::exists(failed.trace_file));
  CHECK(cells_of(settings.output, "movie_22", uids) == first);

  settings.inputs = {workspace.write("more.txt", rating("9", "1", 3) + rating("5", "1", 4))};
  SECTION("overwrite") {
    CHECK(loaded(settings, uids) == Lines{"00005_1 cf:Uid=4", "00009_1 cf:Uid=3"});
  }
  SECTION("append") {
    settings.overwrite = false;
    settings.append = true;
    CHECK(loaded(settings, uids) ==
          Lines{"00001_1 cf:Uid=1", "00005_1 cf:Uid=4", "00009_1 cf:Uid=3"});
    CHECK(cells_of(settings.output, "movie_22", {.columns = {"cf:Uid"}, .versions = 2}).size() ==
          4);

    settings.job = "wordcount-table";
    settings.table = "movie_22";
    CHECK_THROWS_WITH(run(settings), ContainsSubstring("no column family \"content\""));
  }
}

TEST_CASE("Table settings that make no sense are refused, and leave nothing behind") {
  const auto [job, options, message] = GENERATE(table<std::string, Options, std::string>({
      {"wordcount", {{"regions", "2"}}, "writes text"},
      {"movie-load", {{"reducers", "0"}}, "at least one"},
      {"movie-load", {{"table", "../up"}}, "cannot name a table"},
      {"movie-load", {{"split-keys", "a,a"}}, "given twice"},
      {"movie-load", {{"split-keys", "a"}, {"regions", "2"}}, "either --regions or --split-keys"},
      {"movie-load", {{"append", "true"}, {"overwrite", "true"}}, "either --append or"},
      {"movie-load", {{"movie.keep", "last"}}, "all or first"},
      {"movie-bulkload", {{"mappers", "9999"}}, "9"},
  }));
  Workspace workspace;
  const Settings settings = workspace.settings(job, ratings(2), options);
  CHECK_THROWS_WITH(run(settings), ContainsSubstring(message));
  CHECK(!fs::exists(settings.output));
}

TEST_CASE("No input makes a table with no rows") {
  Workspace workspace;
  const std::string job = GENERATE("movie-load", "movie-bulkload");
  CHECK(loaded(workspace.settings(job, "", {{"regions", "3"}})).empty());
}

TEST_CASE("A scenario says which rows and cells were not as expected") {
  const Workspace workspace;
  const CheckResult result = check_scenario(workspace.write("s.toml", R"(
    job = "wordcount-table"
    text = "a.b a.b c"
    [expect]
    rows = 3
    regions = 1
    cells."a.b" = { "content:count" = 1, "content:word" = "a.b" }
    cells.d = { "content:count" = 1 })"));
  CHECK(result.problems == Lines{"rows: expected 3, got 2",
                                 R"(cell "a.b" "content:count": expected "1", got "2")",
                                 R"(cell "d" "content:count": expected "1", got no such cell)"});
}

}  // namespace
}  // namespace mrscope::test
