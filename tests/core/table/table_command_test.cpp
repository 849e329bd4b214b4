// `mrscope table`, as a user runs it.
#include <nlohmann/json.hpp>

#include "tests/core/table/table_support.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using namespace std::string_literals;

struct TableTest {
  static constexpr std::int64_t kNoon = 1'639'656'000'000;  // 2021-12-16 in UTC

  TableTest() {
    const std::string five = "@\x14\0\0\0\0\0\0"s;
    write_hfile(space / "in/cf/1", {{"=a,b", "cf", "name", kNoon, CellType::kPut, "电影"},
                                    {"r1", "cf", "rate", kNoon + 5123, CellType::kPut, five},
                                    {"r1", "cf", "rate", kNoon, CellType::kPut, "old"},
                                    {"r2", "cf", "name", kNoon + 5000, CellType::kPut, "\x1b\""}});
    space.write("in/_SUCCESS", "");
    REQUIRE(out({"bulkload", "s", "t", "in", "--split-keys", "r2", "--versions", "2"}) ==
            "Loaded 4 cells from 1 HFile into t, with 2 pieces rewritten to fit\n");
  }

  Ended table(Arguments arguments) const {
    arguments.insert(arguments.begin(), "table");
    return run_program(space.path(), arguments, "export TZ=UTC");
  }
  std::string out(const Arguments& arguments) const {
    const Ended ended = table(arguments);
    CHECK(ended.err.empty());
    CHECK(ended.status == 0);
    return ended.out;
  }
  std::string refusal(const Arguments& arguments) const {
    const Ended ended = table(arguments);
    CHECK(ended.status == 2);
    CHECK(ended.out.empty());
    return ended.err;
  }

  Workspace space;
};

TEST_CASE_METHOD(TableTest, "scan and get print as the HBase shell does") {
  CHECK(out({"scan", "s", "t"}) == R"(ROW  COLUMN+CELL
 =a,b column=cf:name, timestamp=2021-12-16T12:00, value=\xE7\x94\xB5\xE5\xBD\xB1
 r1 column=cf:rate, timestamp=2021-12-16T12:00:05.123, value=@\x14\x00\x00\x00\x00\x00\x00
 r2 column=cf:name, timestamp=2021-12-16T12:00:05, value=\x1B"
3 row(s)
)");
  CHECK(out({"get", "s", "t", "r\\x31", "--versions", "2", "--readable"}) == R"(COLUMN  CELL
 cf:rate timestamp=2021-12-16T12:00:05.123, value=5.0
 cf:rate timestamp=2021-12-16T12:00, value=old
1 row(s)
)");
  CHECK(out({"get", "s", "t", "r"}) == "COLUMN  CELL\n0 row(s)\n");
  CHECK(out({"list", "s"}) == "TABLE\nt\n1 row(s)\n");
  CHECK_SAYS(out({"describe", "s", "t"}), "{ID => 1, STARTKEY => 'r2', ENDKEY => ''}");
}

TEST_CASE_METHOD(TableTest, "scan narrows by range, prefix, limit and columns") {
  CHECK(out({"count", "s", "t"}) == "3 row(s)\n");
  CHECK(out({"count", "s", "t", "--prefix", "r"}) == "2 row(s)\n");
  CHECK(out({"count", "s", "t", "--start", "r1", "--stop", "r2"}) == "1 row(s)\n");
  CHECK(out({"scan", "s", "t", "--limit", "1", "--format", "csv", "--readable"}) ==
        "row,column,timestamp,value\n\"'=a,b\",cf:name,1639656000000,电影\n");
  CHECK(
      nlohmann::json::parse(
          out({"scan", "s", "t", "--prefix", "r", "--columns", "cf:name", "--format", "jsonl"})) ==
      nlohmann::json{
          {"row", "r2"}, {"column", "cf:name"}, {"timestamp", kNoon + 5000}, {"value", "\\x1B\""}});

  CHECK_SAYS(refusal({"scan", "s", "t", "--columns", "no:q"}), "no column family \"no\"");
  CHECK_SAYS(refusal({"scan", "s", "t", "--limit", "many"}), "--limit must be");
  CHECK_SAYS(refusal({"scan", "s", "t", "--start", "4", "--stop", "13"}), "13 is before 4");
  CHECK_SAYS(refusal({"scan", "s", "u"}), "there is no table u in s. It has t");
  CHECK_SAYS(refusal({"scan", "in", "t"}), "is no table store");
}

TEST_CASE_METHOD(TableTest, "bulkload takes all of its files or none") {
  write_hfile(space / "more/cf/1", {{"r3", "cf", "q"}});
  SECTION("an unknown family") {
    write_hfile(space / "more/other/1", {{"r3", "other", "q"}});
    CHECK_SAYS(refusal({"bulkload", "s", "t", "more"}), "no column family \"other\"");
  }
  SECTION("a file that is no HFile") {
    space.write("more/cf/2", "notes");
    CHECK_SAYS(refusal({"bulkload", "s", "t", "more"}), "more/cf/2 is no HFile");
    refusal({"bulkload", "new", "t", "more"});
    CHECK(!fs::exists(space / "new"));
  }
  CHECK(out({"count", "s", "t"}) == "3 row(s)\n");
  CHECK(list_folder(space / "s/tables/t/data/cf").size() == 2);
}

TEST_CASE_METHOD(TableTest, "export writes every version that a scan sees, and over nothing") {
  CHECK(out({"export", "s", "t", "files/"}) == "Wrote 3 rows of t to 2 HFiles in files/\n");
  CHECK(names_in(space / "files/cf").size() == 2);
  out({"bulkload", "s", "copy", "files", "--versions", "2"});
  CHECK(out({"scan", "s", "copy", "--versions", "2"}) ==
        out({"scan", "s", "t", "--versions", "2"}));
  CHECK_SAYS(refusal({"export", "s", "t", "files"}), "already exists");
  CHECK_SAYS(refusal({"export", "s", "t", "hdfs://cluster/files"}), "hadoop fs -put");
  CHECK(names_in(space.path()) == std::vector<std::string>{"files", "in", "s"});
}

TEST_CASE_METHOD(TableTest, "inspect describes an HFile, and drop deletes a table") {
  const auto json = nlohmann::json::parse(out({"inspect", "in/cf/1"}));
  CHECK(json["cells"] == 4);
  CHECK(json["rows"] == 3);
  CHECK(json["first_row"] == "=a,b");
  CHECK(json["last_row"] == "r2");

  CHECK_SAYS(refusal({"drop", "s", "../../in"}), "cannot name a table");
  {
    const Store writer(space / "s", Store::Access::kWrite);
    CHECK_SAYS(refusal({"drop", "s", "t"}), "another mrscope is writing to s");
  }
  out({"drop", "s", "t"});
  CHECK(list_folder(space / "s/tables").empty());
}

TEST_CASE("A table job's summary accounts for every line") {
  const Workspace space;
  space.write("in.txt",
              rating("1", "1", 1) + "\nbad\n" + rating("1", "1", 2) + rating("2", "1", 3));
  const Ended ended =
      run_program(space.path(), {"run", "movie-load", "in.txt", "s", "-D", "movie.keep=first"});
  CHECK(ended.status == 0);
  CHECK_SAYS(ended.out, "5 = 2 loaded + 1 dropped + 1 rejected + 1 blank");
  CHECK_SAYS(ended.out, "movie_22, 2 rows written, in 1 region");
  CHECK_SAYS(ended.out, "s/runs/0001-movie-load/_rejected (1 line)");
  CHECK_SAYS(run_program(space.path(), {"trace", "export", "s"}).out, R"("action":"flush")");
}

}  // namespace
}  // namespace mrscope::test
