#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "core/base/error.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using namespace std::string_literals;

fs::path sample(std::string_view name) {
  const fs::path path = fs::path(MRSCOPE_SOURCE_DIR) / "../shared/hfile-samples" / name;
  if (!fs::exists(path)) {
    SKIP("HBase's own files are not in ../shared/hfile-samples");
  }
  return path;
}

Lines rows_of(const HFile& file, const RowRange& rows = {}) {
  Lines found;
  const std::unique_ptr<RunSource> cells = file.cells(rows);
  for (Run run; cells->next(run);) {
    found.emplace_back(Cell::row_of(run.key));
  }
  return found;
}

TEST_CASE("HBase's own HFiles decode to their known figures") {
  struct Known {
    std::string name;
    std::string codec;
    std::int64_t levels, blocks, checksums, cells, rows;
    std::string first, last;
  };
  const std::string long_key = "hudi-key-" + std::string(100, 'a');
  const Known known = GENERATE_COPY(
      Known{"hudi_1_0_hbase_2_4_9_16KB_NONE_5000.hfile", "NONE", 1, 18, 39, 5000, 5000,
            "hudi-key-000000000", "hudi-key-000004999"},
      Known{"hudi_1_0_hbase_2_4_9_16KB_GZ_200_20_non_unique.hfile", "GZ", 1, 16, 20, 4200, 200,
            "hudi-key-000000000", "hudi-key-000000199"},
      Known{"hudi_1_0_hbase_2_4_13_1KB_GZ_10000_large_keys_deep_index.hfile", "GZ", 3, 1429, 1543,
            10000, 10000, long_key + "-000000000", long_key + "-000009999"},
      Known{"region_store_file_NONE_10.hfile", "NONE", 1, 1, 6, 10, 10, "00", "09"});
  INFO(known.name);
  const HFile file(sample(known.name));
  const HFile::Totals totals = file.verify();
  CHECK(hfile::codec_name(file.trailer().codec) == known.codec);
  CHECK(file.trailer().index_levels == known.levels);
  CHECK(totals.data_blocks == known.blocks);
  CHECK(totals.checksums == known.checksums);
  CHECK(totals.cells == known.cells);
  CHECK(totals.rows == known.rows);
  CHECK(file.first_row() == known.first);
  CHECK(file.last_row() == known.last);

  const Lines all = rows_of(file);
  for (std::size_t at = 0; at < all.size(); at += 1 + (all.size() / 200)) {
    REQUIRE(rows_of(file, RowRange::of_row(all[at])) == Lines(known.cells / known.rows, all[at]));
  }
}

TEST_CASE("Given the cells of a file of HBase's, the writer makes the same bytes") {
  const Workspace workspace;
  const HFile original(sample("hudi_1_0_hbase_2_4_9_16KB_NONE_5000.hfile"));
  HFileWriter writer(workspace / "copy", 16 * kKiB);
  const std::unique_ptr<RunSource> cells = original.cells();
  for (Run run; cells->next(run);) {
    writer.add(Cell::read(run.key, run.value));
  }
  writer.finish();
  const HFile copy(workspace / "copy");

  // The original goes on with a Bloom filter, and has shortened keys in its index.
  const std::int64_t data_end = copy.trailer().root_index_offset;
  const bool has_same_blocks =
      read_file(copy.path(), data_end) == read_file(original.path(), data_end);
  CHECK(has_same_blocks);
  CHECK(copy.trailer().last_data_offset == original.trailer().last_data_offset);
  CHECK(copy.trailer().comparator == original.trailer().comparator);
  for (const char* name : {"hfile.LASTKEY", "hfile.AVG_KEY_LEN", "hfile.AVG_VALUE_LEN",
                           "KEY_VALUE_VERSION", "MAX_MEMSTORE_TS_KEY"}) {
    CHECK(copy.info().at(name) == original.info().at(name));
  }
  const std::string bytes = read_file(original.path());
  CHECK(bytes.ends_with(original.trailer().bytes()));
  CHECK(bytes.contains(hfile::file_info_bytes(original.info())));
}

TEST_CASE("A cell's bytes are those of a KeyValue") {
  const Workspace workspace;
  const std::string bytes =
      read_file(write_hfile(workspace / "f", {{"row", "cf", "q", 258, CellType::kPut, "v"}}));
  CHECK(bytes.starts_with("DATABLK*"));
  CHECK(
      to_string_binary(bytes.substr(hfile::kHeaderSize, 28)) ==
      R"(\x00\x00\x00\x12\x00\x00\x00\x01\x00\x03row\x02cfq\x00\x00\x00\x00\x00\x00\x01\x02\x04v\x00)");
  CHECK(bytes.ends_with("\x03\0\0\x03"s));
}

TEST_CASE("Cells sort by row, family and qualifier, then newest first, then markers first") {
  const std::vector<Cell> in_order = {{"a", "z", "z", 1},
                                      {"aa", "a", "z", 1},
                                      {"aa", "ab", "", 1},
                                      {"aa", "ab", "q", 10},
                                      {"aa", "ab", "q", 9, CellType::kDeleteColumn},
                                      {"aa", "ab", "q", 9},
                                      {"b", "a", "", 1},
                                      {"\xFF", "a", "", 1}};
  const auto key = [](const Cell& cell) {
    std::string bytes(cell.key_size(), '\0');
    cell.write_key(bytes.data());
    return bytes;
  };
  for (std::size_t a = 0; a < in_order.size(); ++a) {
    for (std::size_t b = 0; b < in_order.size(); ++b) {
      CHECK((kCellOrder(key(in_order[a]), key(in_order[b])) <=> 0) == (a <=> b));
    }
  }
}

TEST_CASE("A seek finds a row whose cells lie in several blocks") {
  const Workspace workspace;
  std::vector<Cell> cells;
  for (const Bytes row : {"b", "d", "f"}) {
    for (std::int64_t timestamp = 9; timestamp > 0; --timestamp) {
      cells.push_back({row, "cf", "q", timestamp, CellType::kPut, "value"});
    }
  }
  const HFile file(write_hfile(workspace / "f", cells));
  REQUIRE(file.verify().data_blocks > 6);
  CHECK(rows_of(file, RowRange::of_row("d")) == Lines(9, "d"));
  CHECK(rows_of(file, {"c", "f"}) == Lines(9, "d"));
  CHECK(rows_of(file, {"a", "b"}).empty());
  CHECK(rows_of(file, {"g", ""}).empty());
  CHECK(file.middle_row() == "d");

  const HFile empty(write_hfile(workspace / "empty", {}));
  CHECK(empty.verify().cells == 0);
  CHECK(rows_of(empty, {"a", ""}).empty());
}

TEST_CASE("Tags and long sequence numbers are stepped over") {
  // The writer has neither. But its cells end in a zero, so with the value's length made smaller,
  // the rest of the value is read as the tags and all but the last byte of the number.
  const Workspace workspace;
  HFileWriter writer(workspace / "f", 1000, {{"hfile.MAX_TAGS_LEN", hfile::big_endian(4)}});
  const std::string value = "v\0\4\0\2\1t\x8E\1"s;
  writer.add({"a", "cf", "q", 1, CellType::kPut, value});
  writer.add({"b", "cf", "q", 1, CellType::kPut, value});
  writer.finish();
  std::string bytes = read_file(workspace / "f");
  const std::size_t cell_size = 8 + 16 + value.size() + 1;
  const std::size_t block_end = hfile::kHeaderSize + (2 * cell_size);
  bytes[hfile::kHeaderSize + 7] = bytes[hfile::kHeaderSize + cell_size + 7] = 1;
  store_big_endian(hfile::checksum_of(Bytes(bytes).substr(0, block_end)), &bytes[block_end]);

  const HFile file(workspace.write("tagged", bytes));
  const std::unique_ptr<RunSource> cells = file.cells();
  Lines found;
  for (Run run; cells->next(run);) {
    found.push_back(fmt::format("{}={}", Cell::row_of(run.key), run.value));
  }
  CHECK(found == Lines{"a=v", "b=v"});
}

TEST_CASE("What the reader cannot read, it names") {
  const Workspace workspace;
  const fs::path good = write_hfile(workspace / "good", {{"a", "cf", "q"}, {"b", "cf", "q"}});
  const std::string bytes = read_file(good);
  const auto with_trailer = [&](auto change) {
    hfile::Trailer trailer = HFile(good).trailer();
    change(trailer);
    return workspace.write("changed",
                           bytes.substr(0, bytes.size() - hfile::kTrailerSize) + trailer.bytes());
  };
  CHECK_THROWS_WITH(HFile(workspace.write("text", "hello")), ContainsSubstring("is no HFile"));
  CHECK_THROWS_WITH(HFile(workspace.write("cut", bytes.substr(0, bytes.size() - 1))),
                    ContainsSubstring("cut short"));
  CHECK_THROWS_WITH(HFile(with_trailer([](auto& trailer) { trailer.codec = 3; })),
                    ContainsSubstring("SNAPPY"));
  CHECK_THROWS_WITH(HFile(with_trailer([](auto& trailer) { trailer.cells = 3; })).verify(),
                    ContainsSubstring("it has 2 cells, and its trailer says 3"));
  CHECK_THROWS_WITH(HFile(with_trailer([](auto& trailer) { trailer.root_entries = INT64_MAX; })),
                    ContainsSubstring("is damaged"));
}

TEST_CASE("Bytes are shown as the HBase shell shows them, or readably") {
  const std::string five = "@\x14\0\0\0\0\0\0"s;
  CHECK(to_string_binary(five) == R"(@\x14\x00\x00\x00\x00\x00\x00)");
  CHECK(to_string_binary("a\\b é") == R"(a\x5Cb \xC3\xA9)");
  CHECK(to_bytes_binary(R"(a\x5Cb\xzz\x4)") == R"(a\b\xzz\x4)");
  CHECK(from_list_binary(to_list_binary({"a,b", five})) == Lines{"a,b", five});
  CHECK(readable_value(five) == "5.0");
  CHECK(readable_value("12345678") == "12345678");
  CHECK(readable_value("电影") == "电影");
  CHECK(readable_value("\x1b[2J") == "<U+001B>[2J");
}

}  // namespace
}  // namespace mrscope::test
