#include "core/table/table.hpp"

#include <ranges>

#include "core/base/error.hpp"
#include "core/shuffle/merger.hpp"
#include "core/table/edit_log.hpp"
#include "core/table/version_filter.hpp"

namespace mrscope {
namespace {

Bytes family_in(Bytes column) { return column.substr(0, column.find(':')); }

bool is_wanted(const Cell& cell, std::span<const std::string> columns) {
  return columns.empty() || std::ranges::any_of(columns, [&](Bytes column) {
           return family_in(column) == cell.family &&
                  (column == cell.family ||
                   column.substr(cell.family.size() + 1) == cell.qualifier);
         });
}

}  // namespace

Table::Table(fs::path folder, Manifest manifest)
    : folder_(std::move(folder)),
      manifest_(std::move(manifest)),
      memstores_(manifest_.regions.size()) {}

Table::Table(fs::path folder)
    : folder_(std::move(folder)),
      manifest_(Manifest::read(folder_ / kManifestName)),
      memstores_(manifest_.regions.size()) {
  replay_logs();
}

void Table::replay_logs() {
  for (const std::int64_t log : manifest_.logs) {
    require_file(log_path(log));
    read_log(log_path(log), [&](const Edit& edit) {
      const std::size_t region = manifest_.region_of(edit.row);
      if (edit.sequence > manifest_.regions[region].flushed_sequence) {
        memstores_[region].add(edit, check_put(edit.row, edit.put, manifest_.families));
      }
      last_sequence_in_log_[log] = edit.sequence;
      manifest_.last_sequence = std::max(manifest_.last_sequence, edit.sequence);
      manifest_.last_timestamp = std::max(manifest_.last_timestamp, edit.timestamp);
    });
  }
}

std::int64_t Table::scan(const Scan& scan, const std::function<void(const Cell&)>& visit) {
  for (const std::string& column : scan.columns) {
    family_named(manifest_.families, family_in(column));
  }
  std::int64_t rows = 0;
  std::string last_row;
  for (std::size_t at = manifest_.region_of(scan.rows.start); at < memstores_.size(); ++at) {
    const Region& region = manifest_.regions[at];
    const RowRange range = region.rows.intersect(scan.rows);
    if (range.is_empty()) {
      break;
    }
    const Merged merged = merge(region.files, &memstores_[at], range);
    VersionFilter filter(manifest_.families, VersionFilter::Markers::kDrop, scan.versions);
    for (Run run; merged.cells->next(run);) {
      const Cell cell = Cell::read(run.key, run.value);
      if (!filter.keeps(run.key) || !is_wanted(cell, scan.columns)) {
        continue;
      }
      if (rows == 0 || cell.row != last_row) {
        if (rows == scan.limit) {
          return rows;
        }
        ++rows;
        last_row = cell.row;
      }
      visit(cell);
    }
  }
  return rows;
}

Table::Merged Table::merge(std::span<const StoreFile> files, Memstore* memstore,
                           const RowRange& rows) const {
  // Newest first, since of equal keys the Merger hands out the earlier source's first.
  Merged merged;
  std::vector<std::unique_ptr<RunSource>> sources;
  if (memstore != nullptr) {
    sources.push_back(memstore->cells(rows));
  }
  for (const StoreFile& file : std::views::reverse(files)) {
    if (rows.touches(file.first_row, file.last_row)) {
      sources.push_back(merged.files.emplace_back(open(file))->cells(rows));
    }
  }
  merged.cells = sources.size() == 1 ? std::move(sources.front())
                                     : std::make_unique<Merger>(std::move(sources), kCellOrder);
  return merged;
}

std::unique_ptr<HFile> Table::open(const StoreFile& file) const {
  require_file(path_of(file));
  return std::make_unique<HFile>(path_of(file), file.trailer_checksum);
}

void Table::require_file(const fs::path& path) const {
  if (!fs::exists(path)) {
    throw Error(
        "{} is missing. If {} was being written just now, try again; else restore the file, or "
        "load the table again with --overwrite",
        path.native(), folder_.filename().native());
  }
}

fs::path Table::file_path(Bytes family, std::int64_t number) const {
  return folder_ / "data" / family / fmt::format("{:06}", number);
}

fs::path Table::log_path(std::int64_t number) const {
  return folder_ / "logs" / fmt::format("{:06}", number);
}

}  // namespace mrscope
