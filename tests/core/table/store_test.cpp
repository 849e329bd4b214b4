#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>
#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/job/put.hpp"
#include "core/table/table_writer.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using event::TableAction;

constexpr TableThresholds kTiny{
    .flush_bytes = 400, .compaction_files = 3, .region_bytes = 20 * kKiB, .hfile_block_bytes = 100};

void put(TableWriter& table, Bytes row, Bytes value, std::int64_t timestamp = 1) {
  table.put(row, Put().add("cf", "q", value).bytes(), timestamp);
}

/// The table as plain maps, with nothing of the store in it.
class Model {
 public:
  explicit Model(std::vector<Family> families) : families_(std::move(families)) {}

  void add(const Cell& cell) {
    Versions& versions =
        columns_[{std::string(cell.row), std::string(cell.family), std::string(cell.qualifier)}];
    versions[cell.timestamp] = cell.value;
    if (std::ssize(versions) > family_named(families_, cell.family).versions) {
      versions.erase(std::prev(versions.end()));
    }
  }

  Lines scan(const Scan& scan) const {
    Lines lines;
    std::set<std::string> rows;
    for (const auto& [column, versions] : columns_) {
      const auto& [row, family, qualifier] = column;
      if (row < scan.rows.start || (!scan.rows.stop.empty() && row >= scan.rows.stop) ||
          !(scan.columns.empty() || scan.columns[0] == family ||
            scan.columns[0] == family + ':' + qualifier)) {
        continue;
      }
      if (rows.insert(row); std::ssize(rows) > scan.limit) {
        break;
      }
      for (const auto& [timestamp, value] : versions | std::views::take(scan.versions)) {
        lines.push_back(fmt::format("{} {}:{}@{}={}", row, family, qualifier, timestamp, value));
      }
    }
    return lines;
  }

 private:
  using Versions = std::map<std::int64_t, std::string, std::greater<>>;
  std::vector<Family> families_;
  std::map<std::array<std::string, 3>, Versions> columns_;
};

TEST_CASE("Random operations leave the table as they leave a simple model") {
  const int seed = GENERATE(1, 2, 3);
  CAPTURE(seed);
  std::mt19937 random(seed);
  const auto pick = [&](int choices) { return static_cast<int>(random() % choices); };
  const auto any_row = [&] { return std::to_string(pick(300)); };
  const std::vector<Family> families{{"a", 1}, {"ab", 3}};
  const Lines qualifiers{"", "q", "qq"};

  const Workspace workspace;
  std::optional<TableWriter> table;
  table.emplace(workspace / "t", kTiny, Manifest::create(families, {"5"}));
  Model model(families);
  std::set<TableAction> seen;
  for (int step = 0; step < 1500; ++step) {
    CAPTURE(step);
    table->hold();  // which spares most of the waiting for the disk
    table->watch([&](const event::TableStep& done) { seen.insert(done.action); });
    const std::string value = fmt::format("v{}", step);
    const int choice = pick(100);
    if (choice < 84) {
      const std::string row = any_row();
      const std::int64_t timestamp = pick(6);
      Put columns;
      for (int left = 1 + pick(3); left > 0; --left) {
        const std::string own = value + std::to_string(left);
        const Cell cell{row,       families[pick(2)].name, qualifiers[pick(3)],
                        timestamp, CellType::kPut,         own};
        columns.add(cell.family, cell.qualifier, cell.value);
        model.add(cell);
      }
      table->put(row, columns.bytes(), timestamp);
    } else if (choice < 87) {
      const std::string& family = families[pick(2)].name;
      const std::set<std::string> rows{any_row(), any_row(), any_row()};
      std::vector<Cell> cells;
      for (const std::string& row : rows | std::views::take(1 + pick(3))) {
        model.add(cells.emplace_back(row, family, "q", pick(6), CellType::kPut, value));
      }
      table->bulk_load({family, write_hfile(workspace / "bulk", cells), pick(2) == 0});
    } else if (choice < 88) {
      table->flush_all();
    } else if (choice < 90) {
      table->commit();
      table.emplace(workspace / "t", kTiny);
    } else {
      const Scan scan{.rows = {any_row(), pick(2) == 0 ? "" : any_row()},
                      .columns = pick(2) == 0 ? Lines() : Lines{pick(2) == 0 ? "a" : "ab:q"},
                      .versions = 2 + pick(3),
                      .limit = pick(30)};
      REQUIRE(cells_of(*table, scan) == model.scan(scan));
    }
  }
  table->commit();
  Table reopened(workspace / "t");
  CHECK(cells_of(reopened, {.versions = 9}) == model.scan({.versions = 9}));
  CHECK(std::ssize(seen) == std::ssize(names_of(TableAction())));
}

TEST_CASE("A Put is in the log before it is in a file, and the log goes after the flush") {
  const Workspace workspace;
  const fs::path folder = workspace / "t";
  TableWriter table(folder, {}, Manifest::create({{"cf"}}, {}));
  put(table, "b", "1");
  put(table, "a", "2");
  table.commit();
  Table recovered(folder);
  CHECK(recovered.manifest().regions[0].files.empty());
  CHECK(cells_of(recovered) == Lines{"a cf:q=2", "b cf:q=1"});

  SECTION("a record that a crash cut off is left out") {
    const fs::path log = list_folder(folder / "logs").at(0);
    const std::string bytes = read_file(log);
    for (std::size_t size = bytes.size() / 2; size < bytes.size(); ++size) {
      write_file(log, bytes.substr(0, size));
      Table cut(folder);
      REQUIRE(cells_of(cut) == Lines{"b cf:q=1"});
    }
    write_file(log, bytes + std::string(100, '\0'));
    Table padded(folder);
    CHECK(cells_of(padded).size() == 2);
  }
  SECTION("flushed") {
    table.flush_all();
    CHECK(list_folder(folder / "logs").empty());
    Table flushed(folder);
    CHECK(flushed.memstore(0).empty());
    CHECK(cells_of(flushed) == Lines{"a cf:q=2", "b cf:q=1"});
  }
}

TEST_CASE("A Put that HBase would refuse is refused whole") {
  const Workspace workspace;
  TableWriter table(workspace / "t", {}, Manifest::create({{"cf"}}, {}));
  CHECK_THROWS_WITH(put(table, "", "v"), ContainsSubstring("has 0 bytes"));
  CHECK_THROWS_WITH(put(table, std::string(32768, 'r'), "v"), ContainsSubstring("32767"));
  CHECK_THROWS_WITH(table.put("r", Put().bytes(), 1), ContainsSubstring("no columns"));
  CHECK_THROWS_WITH(table.put("r", Put().add("cf", "q", "v").add("no", "q", "v").bytes(), 1),
                    ContainsSubstring("no column family \"no\""));
  CHECK(cells_of(table).empty());
  put(table, std::string(32767, 'r'), "v");
  table.flush_all();
  CHECK(cells_of(table).size() == 1);
}

TEST_CASE("Delete markers in a loaded file hide cells, before and after a compaction") {
  using enum CellType;
  const Workspace workspace;
  TableWriter table(workspace / "t", {.compaction_files = 2}, Manifest::create({{"cf", 3}}, {}));
  for (const Bytes row : {"column", "family", "family-version", "none", "version"}) {
    for (const int timestamp : {1, 2, 3}) {
      put(table, row, "v", timestamp);
    }
  }
  table.bulk_load({"cf", write_hfile(workspace / "markers",
                                     {{"column", "cf", "q", 2, kDeleteColumn},
                                      {"family", "cf", "", 3, kDeleteFamily},
                                      {"family-version", "cf", "", 3, kDeleteFamilyVersion},
                                      {"none", "cf", "other", 3, kDeleteColumn},
                                      {"version", "cf", "q", 2, kDelete}})});
  const Lines left{"column cf:q@3=v",  "family-version cf:q@2=v", "family-version cf:q@1=v",
                   "none cf:q@3=v",    "none cf:q@2=v",           "none cf:q@1=v",
                   "version cf:q@3=v", "version cf:q@1=v"};
  CHECK(cells_of(table, {.versions = 3}) == left);
  table.tidy_all();
  CHECK(cells_of(table, {.versions = 3}) == left);
  REQUIRE(table.manifest().regions[0].files.size() == 1);
  CHECK(table.manifest().regions[0].files[0].cells == std::ssize(left));
}

TEST_CASE("A loaded file that straddles regions is cut at their edges") {
  const Workspace workspace;
  TableWriter table(workspace / "t", {}, Manifest::create({{"cf"}}, {"b", "c", "d"}));
  const fs::path file =
      write_hfile(workspace / "f", {{"a", "cf", "q"}, {"b", "cf", "q"}, {"d", "cf", "q"}});
  table.bulk_load({"cf", file});
  Lines pieces;
  for (const Region& region : table.manifest().regions) {
    for (const StoreFile& piece : region.files) {
      pieces.push_back(fmt::format("{}:{}-{}", region.id, piece.first_row, piece.last_row));
    }
  }
  CHECK(pieces == Lines{"0:a-a", "1:b-b", "3:d-d"});
  CHECK(fs::exists(file));
  CHECK_THROWS_WITH(table.bulk_load({"cf", write_hfile(workspace / "g", {{"a", "other", "q"}})}),
                    ContainsSubstring("has cells of the column family \"other\""));
  const fs::path unsorted = write_hfile(workspace / "h", {{"b", "cf", "q"}, {"a", "cf", "q"}});
  CHECK_THROWS_WITH(table.bulk_load({"cf", unsorted}), ContainsSubstring("are not sorted"));

  table.bulk_load({"cf", write_hfile(workspace / "no-family", {{"c", "", "q"}})});
  CHECK(cells_of(table) == Lines{"a cf:q=", "b cf:q=", "c cf:q=", "d cf:q="});
}

TEST_CASE("A prefix is a range of rows") {
  CHECK(RowRange::of_prefix("ab").stop == "ac");
  CHECK(RowRange::of_prefix("a\xFF").stop == "b");
  CHECK(RowRange::of_prefix("\xFF").stop.empty());
  CHECK(RowRange::of_prefix("").intersect({"a", "b"}).stop == "b");
}

TEST_CASE("A flipped byte anywhere in a store is reported with its file") {
  const Workspace workspace;
  const fs::path folder = workspace / "store";
  {
    const Store store(folder, Store::Access::kCreate);
    TableWriter table(store.folder_for("t"), kTiny, Manifest::create({{"cf"}}, {}));
    for (const Bytes row : {"a", "b", "c", "d", "e"}) {
      put(table, row, "in a file");
    }
    table.flush_all();
    put(table, "f", "in the log");
    put(table, "g", "in the log");
    table.commit();
  }
  REQUIRE(cells_of(folder, "t").size() == 7);
  int files = 0;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (!fs::is_regular_file(path)) {
      continue;
    }
    ++files;
    const std::string bytes = read_file(path);
    for (std::size_t at = 0; at < bytes.size();
         at += at > 1000 && at + 50 < bytes.size() ? 37 : 1) {
      for (const int flip : {0x02, 0xFF}) {
        CAPTURE(at, flip);
        std::string damaged = bytes;
        damaged[at] = static_cast<char>(damaged[at] ^ flip);
        fs::remove(path);
        write_file(path, damaged);
        REQUIRE_THROWS_WITH(cells_of(folder, "t"), ContainsSubstring(path));
      }
    }
    write_file(path, bytes);
  }
  CHECK(files == 4);
}

TEST_CASE("A store has one writer, one format, and no way out of its folder") {
  const Workspace workspace;
  const fs::path folder = workspace / "store";
  const Store store(folder, Store::Access::kCreate);
  CHECK_THROWS_WITH(Store(folder, Store::Access::kWrite), ContainsSubstring("another mrscope"));
  CHECK(Store(folder, Store::Access::kRead).tables().empty());

  for (const Bytes name : {"", ".", "..", "../x", "/x", "a/b", "a\\b", "-rf", "a b", "a\nb"}) {
    CAPTURE(name);
    CHECK_THROWS_AS(store.folder_for(name), Refusal);
    CHECK_THROWS_AS(Manifest::create({{std::string(name)}}, {}), Refusal);
  }
  CHECK(store.folder_for("电影_1.a-b") == folder / "tables" / "电影_1.a-b");
  const Manifest hostile{.families = {{"../../x"}}, .regions = {Region()}};
  CHECK_THROWS_AS(Manifest::read(workspace.write("manifest", hostile.bytes())), Refusal);

  write_file(folder / "format", "mrscope store 2\n");
  CHECK_THROWS_WITH(Store(folder, Store::Access::kRead), ContainsSubstring("says format 2"));
  CHECK_THROWS_WITH(Store(workspace.path(), Store::Access::kCreate),
                    ContainsSubstring("is no table store"));
}

}  // namespace
}  // namespace mrscope::test
