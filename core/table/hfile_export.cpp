#include "core/table/hfile_export.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/job/table_thresholds.hpp"
#include "core/table/hfile_writer.hpp"

namespace mrscope {
namespace {

Exported write_regions(Table& table, const fs::path& folder) {
  Exported exported;
  FamilyWriters writers(
      [&](Bytes family) { return folder / family / fmt::format("{:06}", ++exported.files); },
      TableThresholds().hfile_block_bytes);
  for (const Region& region : table.manifest().regions) {
    exported.rows += table.scan({.rows = region.rows, .versions = INT32_MAX},
                                [&](const Cell& cell) { writers.add(cell); });
    writers.finish();
  }
  return exported;
}

}  // namespace

Exported export_hfiles(Table& table, const fs::path& folder) {
  const fs::path target = folder.has_filename() ? folder : folder.parent_path();
  if (target.empty() || target.native().contains("://")) {
    throw Refusal("FOLDER must be on this computer. Then copy it with `hadoop fs -put`");
  }
  if (fs::exists(fs::symlink_status(target))) {
    throw Refusal("{} already exists. Give a new folder", target.native());
  }
  const fs::path unfinished = fmt::format("{}.unfinished-{}", target.native(), unix_milliseconds());
  fs::create_directories(unfinished);
  try {
    const Exported exported = write_regions(table, unfinished);
    fs::rename(unfinished, target);
    return exported;
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(unfinished, ignored);
    throw;
  }
}

}  // namespace mrscope
