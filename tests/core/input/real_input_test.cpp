// The table of docs/input.md, row by row.
#include <fmt/ranges.h>
#include <zlib.h>

#include <ranges>

#include "core/scenario/scenario_run.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using namespace std::string_literals;

const std::string kClean = "to be\n中 é be\n";
const std::string kCounts = "be\t2\nto\t1\né\t1\n中\t1\n";
const std::string kUtf16Le = "t\0o\0 \0b\0e\0\r\0\n\0\x2d\x4e \0\xe9\0 \0b\0e\0"s;
const std::string kUtf16Be = "\0t\0o\0 \0b\0e\0\n\x4e\x2d\0 \0\xe9\0 \0b\0e\0\n"s;
const std::string kGbk = "to be\n\xd6\xd0 \xa8\xa6 be\n";
const std::string kRating = R"({"movie":"7","rate":"5","timeStamp":"9","uid":"1"})"
                            "\n";

struct InputTest {
  /// Runs, and returns the output.
  std::string output(const Settings& settings) {
    const RunResult result = run(settings);
    REQUIRE(result.error.empty());
    notes = fmt::to_string(fmt::join(result.notes, "\n"));
    return output_of(settings.output);
  }
  std::string output(const char* job, std::string_view text, const Options& options = {}) {
    return output(space.settings(job, text, options));
  }
  Settings over(const fs::path& input, const Options& options = {}) {
    Settings settings = space.settings("wordcount", "", options);
    settings.inputs = {input};
    return settings;
  }
  static std::string refusal(const Settings& settings) {
    const std::string message = refusal_of([&] { run(settings); });
    CHECK(!fs::exists(settings.output));
    return message;
  }
  fs::path write_gzip(const std::string& name, const std::vector<std::string>& members) const {
    for (const std::string& member : members) {
      gzFile file = gzopen((space / name).c_str(), "ab");
      gzwrite(file, member.data(), member.size());
      gzclose(file);
    }
    return space / name;
  }

  Workspace space;
  std::string notes;
};

TEST_CASE_METHOD(InputTest, "However the text was saved, the result is that of the clean file") {
  for (const std::string& text :
       {kClean, "to be\r\n中 é be\r\n"s, "to be\r中 é be\r"s, "to\rbe\r\n中 é\nbe"s,
        "\xef\xbb\xbf" + kClean, "\n\n \n" + kClean + "\n\r\n", "\xff\xfe" + kUtf16Le,
        "\xfe\xff" + kUtf16Be}) {
    CAPTURE(text);
    CHECK(output("wordcount", text) == kCounts);
    CHECK(output("wordcount", text, {{"mappers", "11"}}) == kCounts);
  }
  CHECK(output("wordcount", kGbk, {{"encoding", "gbk"}, {"mappers", "9"}}) == kCounts);
  CHECK(output("wordcount", kUtf16Le, {{"encoding", "utf-16le"}}) == kCounts);
  CHECK(output("wordcount",
               "\x93"
               "caf\xe9\n",
               {{"encoding", "latin1"}}) == "“café\t1\n");
  CHECK(output(over(write_gzip("a.gz", {kClean}))) == kCounts);
  CHECK(output(over(write_gzip("B.GZ", {"to b", "e\n中 é be\n"}))) == kCounts);
  CHECK(output(over(write_gzip("c.gz", {"\xff\xfe" + kUtf16Le}))) == kCounts);
}

TEST_CASE_METHOD(InputTest, "A scenario and a job file run however they were saved") {
  const auto with_line_end = [](std::string_view text, std::string_view end) {
    return text | std::views::split('\n') | std::views::join_with(end) |
           std::ranges::to<std::string>();
  };
  for (const std::string mark : {"", "\xef\xbb\xbf"}) {
    for (const char* end : {"\n", "\r\n", "\r"}) {
      CAPTURE(mark, end);
      space.write("job.py", mark + with_line_end("def map(k, v):\n  yield v, 1\n", end));
      Scenario scenario = load_scenario(
          space.write("s.toml", mark + with_line_end("job = 'job.py'\ntext = 'a'\n", end)));
      scenario.trusted = true;
      CHECK(ScenarioRun(scenario).result().counters[Counter::kMapOutputRecords] == 1);
    }
  }
  const auto problem = [&](std::string_view text) {
    return refusal_of([&] { load_scenario(space.write("s.toml", text)); });
  };
  CHECK_SAYS(problem("text = 'a'\njob = “wordcount”\n"), "straight quotes");
  CHECK_SAYS(problem(R"(input = "C:\Users\words.txt")"), "single quotes");
}

TEST_CASE_METHOD(InputTest, "What is not UTF-8 is refused, with its file, line and the cure") {
  const std::string late =
      refusal(over(space.write("gbk.txt", repeated("ok\r\n", 50'000) + kGbk), {{"mappers", "3"}}));
  CHECK_SAYS(late, "gbk.txt:50002:");
  CHECK_SAYS(late, "--encoding");
  CHECK_SAYS(refusal(over(space.write("cut.txt", "ok\n\xe4\xb8"))), "cut.txt:2:");
  CHECK_SAYS(refusal(over(space.write("wide.txt", kUtf16Le))), "--encoding utf-16le");
  CHECK_SAYS(refusal(over(space.write("x.txt", kGbk), {{"encoding", "ascii"}})), "x.txt:2:");
  CHECK_SAYS(refusal(over(space / "x.txt", {{"encoding", "klingon"}})), "no encoding");
  CHECK_SAYS(refusal(over(space.write("a.docx", "PK\x03\x04"))), "Word");
  CHECK_SAYS(refusal(over(write_gzip("packed.txt", {kClean}))), "End its name with .gz");
  const std::string packed = read_file(space / "packed.txt");
  CHECK_SAYS(refusal(over(space.write("cut.gz", packed.substr(0, packed.size() - 6)))), "cut off");
}

TEST_CASE_METHOD(InputTest, "A path that exists is literal, and any other is a pattern") {
  space.write("in/a1.txt", "one\n");
  space.write("in/a2.txt", "two\n");
  CHECK(output(over(space / "in/a[12].txt")) == "one\t1\ntwo\t1\n");
  space.write("in/a[12].txt", "literal\n");
  CHECK(output(over(space / "in/a[12].txt")) == "literal\t1\n");
  CHECK_SAYS(refusal(over(space / "in/b*")), "Input path does not exist");
  CHECK_SAYS(refusal(over("hdfs:///user/words")), "submit");
}

TEST_CASE_METHOD(InputTest, "A folder gives its visible files, and says what it passed over") {
  space.write("in/a.txt", "seen\n");
  space.write("in/_b.txt", "hidden\n");
  space.write("in/.c/d.txt", "hidden\n");
  CHECK(output(over(space / "in")) == "seen\t1\n");
  CHECK_SAYS(notes, "in/_b.txt");
  CHECK_SAYS(notes, "in/.c");
  CHECK(output(over(space / "in/_b.txt")) == "hidden\t1\n");

  space.write("in/inner/e.txt", "deep\n");
  CHECK_SAYS(refusal(over(space / "in")), "in/inner is a folder inside the input. Add --recursive");
  CHECK(output(over(space / "in", {{"recursive", "true"}})) == "deep\t1\nseen\t1\n");
  fs::create_directory_symlink(space / "in", space / "in/inner/loop");
  CHECK_SAYS(refusal(over(space / "in", {{"recursive", "true"}})), "links back");
}

TEST_CASE_METHOD(InputTest, "Empty input gives an empty result, and a line that says why") {
  fs::create_directory(space / "folder");
  for (const fs::path& input : {space / "folder", space.write("file", "")}) {
    const Settings settings = over(input, {{"reducers", "2"}});
    CHECK(output(settings).empty());
    CHECK(parts_of(settings.output).size() == 2);
    CHECK_SAYS(notes, "nothing to read in: " + input.native());
  }
}

TEST_CASE_METHOD(InputTest, "A surprising count is Hadoop's, and its cause is named") {
  CHECK(output("wordcount", "a\na\u00a0b\n") == "a\t1\na\u00a0b\t1\n");
  CHECK_SAYS(notes, ".txt:2: a no-break space");
  CHECK(output("wordcount-regex", "x\ncafé\n中\n", {{"mappers", "4"}}) == "caf\t1\nx\t1\n");
  CHECK_SAYS(notes, ".txt:2 and 1 more line: wordcount-regex drops letters");
  output("wordcount", kClean);
  CHECK(notes.empty());
}

TEST_CASE_METHOD(InputTest,
                 "A bad record is skipped, counted, and kept with its place and reason") {
  const std::vector<std::pair<std::string, std::string>> bad = {
      {"movie,rate,timeStamp,uid", "not valid JSON"},
      {R"({"movie":"7","rate":)", "not valid JSON"},
      {"[1]", "not a JSON object"},
      {R"({"movie":"7","rate":"5","uid":"1"})", R"(no "timeStamp" field)"},
      {R"({"movie":"7","rate":"5","timestamp":"9","uid":"1"})",
       R"(no "timeStamp" field (is "timestamp" misspelt?))"},
      {R"({"movie":null,"rate":"5","timeStamp":"9","uid":"1"})", R"("movie" is null)"},
      {R"({"movie":"7","rate":"NaN","timeStamp":"9","uid":"1"})",
       R"(the rate "NaN" is not a number)"},
      {R"({"rate":5,"timeStamp":9,"uid":1,"movie":")" + std::string(32766, '1') + "\"}",
       "the row key is over the limit of 32767 bytes"},
      {std::string(1100, '[') + std::string(1100, ']'),
       "JSON nested past the limit of 1,024 levels"},
  };
  std::string text;
  for (const auto& [line, reason] : bad) {
    text += kRating + "\n" + line + "\n";
  }
  const Settings settings = space.settings("movie-keys", text, {{"mappers", "400"}});
  std::string expected;
  for (int number = 0; const auto& [line, reason] : bad) {
    expected += fmt::format("{}:{}\t{}\t{}\n", settings.inputs.front(), number += 3, reason, line);
  }
  const RunResult result = run(settings);
  CHECK(output_of(settings.output) == "00007_9\t9\n");
  CHECK(result.counters.find("REJECTED_LINES") == 9);
  CHECK(read_file(result.rejected_file) == expected);
  REQUIRE(result.notes.size() == 5);
  CHECK_SAYS(result.notes.front(), ".txt:3: rejected, not valid JSON: movie,rate");
}

TEST_CASE_METHOD(InputTest,
                 "If most lines are bad, the job fails and says what the file looks like") {
  for (const auto& [text, looks] : Options{{"[\n{},\n{},\n" + kRating + "]\n", "a JSON array"},
                                           {"{\n \"movie\": 7\n}\n", "JSON spread over"},
                                           {"movie,rate\n\n\n\n7,5\n", "a CSV file"},
                                           {"1::7::5::9\n", "a table with ::"}}) {
    const Settings settings = space.settings("movie-keys", text);
    CHECK_SAYS(run(settings).error, "looks like " + looks);
    CHECK(names_in(settings.output) == std::vector{"_rejected"s, "_trace.mrt"s});
  }
}

TEST_CASE_METHOD(InputTest, "Temperatures are read as spreadsheets save them") {
  for (const char* const line :
       {"1950,new york,-3.5", R"("1950","new york","-3.5")", "1950;new york;-3,5",
        "1950\tnew york\t-3.5", " 1950 , new york , -3.5 ,,", "1950,new york,−3.5",
        "1950.0,new york,-3.5"}) {
    CAPTURE(line);
    CHECK(output("max-temperature", fmt::format("year,station,degrees\n{}\n,,\n1950,oslo,-12\n",
                                                line)) == "1950\tnew york\t-3.5\n");
    CHECK_SAYS(notes, R"(:1: rejected, the year "year" is not a whole number)");
  }
  // An unquoted decimal comma would be read as 21 degrees.
  CHECK(output("max-temperature", "1950,oslo,1\n1950,rome,21,5\n") == "1950\toslo\t1\n");
  CHECK_SAYS(notes, "more than the three fields");
}

TEST_CASE_METHOD(InputTest, "A run past a limit is refused, and the limit is named") {
  const fs::path words = space.write("words", repeated("word\n", 30'000));
  CHECK_SAYS(refusal_of([&] { over(words, {{"mappers", "100001"}}); }), "limit of 100,000");
  CHECK_SAYS(refusal_of([&] { over(words, {{"reducers", "10001"}}); }), "limit of 10,000");
  CHECK_SAYS(refusal(over(words, {{"mapred.max.split.size", "1"}})), "limit of 100,000 maps");
  CHECK_SAYS(refusal(over(words, {{"mappers", "1001"}, {"reducers", "10000"}})),
             "limit of 10,000,000 fetches");
  CHECK_SAYS(refusal(over(words, {{"buffer", "64"}, {"reducers", "10000"}})),
             "limit of 2,000,000 spills times reducers");
  CHECK_SAYS(refusal(over(space.write("long", "ok\n" + std::string((64 * kMiB) + 1, 'x') + "\n"))),
             "long:2: this line is longer than the limit of 64 MiB");
}

}  // namespace
}  // namespace mrscope::test
