// Every flush adds a file that reads must look in, so files are merged: compaction. And a region
// that has grown too large is cut in two, so that two servers could share its work: a split.
#include "core/table/table_writer.hpp"

namespace mrscope {
namespace {

using event::TableAction;

/// HBase's rule: an old file that is large beside all the newer ones is not worth rewriting.
std::size_t first_worth_merging(std::span<const StoreFile> files, std::int64_t always_below) {
  constexpr double kRatio = 1.2;
  std::int64_t newer = Region{.files = {files.begin(), files.end()}}.bytes();
  std::size_t first = 0;
  for (; first + 2 < files.size(); ++first) {
    const std::int64_t bytes = files[first].bytes;
    newer -= bytes;
    if (bytes < always_below || static_cast<double>(bytes) <= kRatio * static_cast<double>(newer)) {
      break;
    }
  }
  return first;
}

/// A daughter's share of its parent's files. No byte is copied.
std::vector<StoreFile> files_within(const RowRange& rows, std::span<const StoreFile> files) {
  std::vector<StoreFile> kept;
  for (StoreFile file : files) {
    if (file.first_row < rows.start || rows.ends_before(file.last_row)) {
      file.is_shared = true;
      file.bytes /= 2;
      file.cells /= 2;
    }
    if (rows.touches(file.first_row, file.last_row)) {
      kept.push_back(std::move(file));
    }
  }
  return kept;
}

}  // namespace

void TableWriter::tidy_all() {
  // Backwards, since a split moves the regions after it.
  for (std::size_t region = memstores_.size(); region > 0; --region) {
    tidy(region - 1);
  }
  save();
}

void TableWriter::tidy(std::size_t region) {
  // A table's only region splits early, so that a new table soon spreads out.
  const std::int64_t most_bytes =
      manifest_.regions.size() == 1
          ? std::min(2 * thresholds_.flush_bytes, thresholds_.region_bytes)
          : thresholds_.region_bytes;
  Region& tidied = manifest_.regions[region];
  for (const Family& family : manifest_.families) {
    // Half a file cannot be halved again, so it is rewritten before the next split.
    const bool blocks_split = tidied.bytes() > most_bytes &&
                              std::ranges::any_of(tidied.files, [&](const StoreFile& file) {
                                return file.is_shared && file.family == family.name;
                              });
    if (blocks_split || std::ranges::count(tidied.files, family.name, &StoreFile::family) >=
                            thresholds_.compaction_files) {
      compact(tidied, family.name, blocks_split);
    }
  }
  if (tidied.bytes() > most_bytes && memstores_[region].empty()) {
    split(region);
  }
}

void TableWriter::compact(Region& region, const std::string& family, bool takes_all) {
  const auto of_family = std::ranges::stable_partition(
      region.files, [&](const StoreFile& file) { return file.family != family; });
  const std::size_t skipped =
      takes_all ? 0 : first_worth_merging(of_family, thresholds_.flush_bytes);
  const std::span<const StoreFile> inputs = std::span(of_family).subspan(skipped);

  event::TableStep step;
  for (const StoreFile& file : inputs) {
    step.inputs.push_back(file.number);
  }
  // A major compaction, which takes all files, leaves nothing for a delete marker to hide.
  const std::vector<StoreFile> made =
      write_files(*merge(inputs, nullptr, region.rows).cells,
                  skipped == 0 ? VersionFilter::Markers::kDrop : VersionFilter::Markers::kKeep);
  region.files.resize(region.files.size() - inputs.size());
  region.files.append_range(made);
  report(TableAction::kCompaction, region, made, step);
}

void TableWriter::split(std::size_t region) {
  const Region parent = manifest_.regions[region];
  const StoreFile& largest = *std::ranges::max_element(parent.files, {}, &StoreFile::bytes);
  const std::string middle = open(largest)->middle_row();
  if (middle <= std::max(largest.first_row, parent.rows.start) || parent.rows.ends_before(middle)) {
    return;  // a row is never divided
  }
  const std::int64_t id = std::ranges::max_element(manifest_.regions, {}, &Region::id)->id + 1;
  const auto daughter = [&](std::int64_t own_id, const RowRange& rows) {
    return Region{own_id, rows, parent.flushed_sequence, files_within(rows, parent.files)};
  };
  const auto after = static_cast<std::ptrdiff_t>(region) + 1;
  manifest_.regions[region] = daughter(id, {parent.rows.start, middle});
  manifest_.regions.insert(manifest_.regions.begin() + after,
                           daughter(id + 1, {middle, parent.rows.stop}));
  memstores_.emplace(memstores_.begin() + after);

  report(TableAction::kSplit, parent, {}, {.row = middle, .outputs = {id, id + 1}});
  for (const Region& each : std::span(manifest_.regions).subspan(region, 2)) {
    for (const StoreFile& file : each.files) {
      report(TableAction::kInherit, each, {&file, 1}, {.shared = file.is_shared});
    }
  }
}

}  // namespace mrscope
