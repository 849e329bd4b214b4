#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/base/binary_text.hpp"
#include "core/table/hfile_writer.hpp"
#include "core/table/store.hpp"

namespace mrscope::test {

using Lines = std::vector<std::string>;

/// "row family:qualifier=value" for each cell, with "@timestamp" if more than one version is asked.
inline Lines cells_of(Table& table, const Scan& scan = {}) {
  Lines lines;
  table.scan(scan, [&](const Cell& cell) {
    lines.push_back(fmt::format("{} {}:{}{}={}", cell.row, cell.family, cell.qualifier,
                                scan.versions > 1 ? fmt::format("@{}", cell.timestamp) : "",
                                readable_value(cell.value)));
  });
  return lines;
}

inline Lines cells_of(const fs::path& store, std::string_view name, const Scan& scan = {}) {
  Table table(Store(store, Store::Access::kRead).folder_of(name));
  return cells_of(table, scan);
}

inline fs::path write_hfile(const fs::path& path, const std::vector<Cell>& cells,
                            std::int64_t block_bytes = 100) {
  fs::create_directories(path.parent_path());
  HFileWriter writer(path, block_bytes);
  for (const Cell& cell : cells) {
    writer.add(cell);
  }
  writer.finish();
  return path;
}

inline std::string rating(std::string_view movie, std::string_view time, int uid, int rate = 4) {
  return fmt::format(R"({{"movie":"{}","rate":"{}","timeStamp":"{}","uid":"{}"}})"
                     "\n",
                     movie, rate, time, uid);
}

/// Ratings in no order, of which some share a row key.
inline std::string ratings(int count, int first_uid = 1) {
  std::string lines;
  for (int uid = first_uid; uid < first_uid + count; ++uid) {
    lines += rating(std::to_string(uid * 37 % 101), std::to_string(uid % 3), uid, 1 + (uid % 5));
  }
  return lines;
}

}  // namespace mrscope::test
