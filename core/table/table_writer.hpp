// The two ways into a table.
//
//   a Put:       log -> memstore -> flush to an HFile -> compaction -> split of the region
//   bulk load:   an HFile that was sorted elsewhere is moved into its region
//
// table_writer.cpp has the way of a Put, and how changes reach the disk. region_upkeep.cpp has
// compaction and split, and bulk_load.cpp the other way in.
#pragma once

#include "core/job/table_thresholds.hpp"
#include "core/table/edit_log.hpp"
#include "core/table/table.hpp"
#include "core/table/version_filter.hpp"
#include "core/trace/events.hpp"

namespace mrscope {

/// An HFile that is to be bulk loaded.
struct BulkFile {
  std::string family;
  fs::path path;
  /// A file that is not ours is checked first, and copied instead of moved.
  bool is_ours = false;
};

/// For one thread, in the process that holds the store's lock. Once a call has thrown, drop this
/// and open the table again: what is on disk is whole at every moment.
class TableWriter : public Table {
 public:
  /// Opens a table that exists.
  TableWriter(fs::path folder, TableThresholds thresholds);
  /// Starts a new table, held. At commit() it takes the place of any other in that folder.
  TableWriter(fs::path folder, TableThresholds thresholds, Manifest manifest);
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  /// Removes the files of changes that were held and never committed.
  ~TableWriter();

  /// Told of each step once it is done. A step's views last for the call.
  void watch(std::function<void(const event::TableStep&)> watcher) {
    watcher_ = std::move(watcher);
  }

  /// Writes one row's cells, all or none. It is safe from a crash after the next commit().
  void put(Bytes row, Bytes put, std::int64_t timestamp);
  /// Writes every memstore out, which leaves no need for a log.
  void flush_all();
  /// Adds a file to the region that holds its rows, or cuts it up among several. It holds the
  /// table, so that all files of a load appear together, at commit().
  void bulk_load(const BulkFile& bulk);
  /// Merges files and splits regions wherever the thresholds say so.
  void tidy_all();

  /// From here to commit(), no change shows in the table on disk.
  void hold() { is_held_ = true; }
  void commit();

  /// The clock, or just after the table's newest cell, so that a new load is a new version.
  std::int64_t next_timestamp() const;
  void note_timestamp(std::int64_t timestamp);

 private:
  void start_log();
  void end_log();
  void flush(std::size_t region);
  std::vector<StoreFile> write_files(RunSource& cells, VersionFilter::Markers markers);
  StoreFile describe(Bytes family, std::int64_t number) const;
  void report(event::TableAction action, const Region& region, std::span<const StoreFile> made,
              event::TableStep step = {}) const;

  void tidy(std::size_t region);
  void compact(Region& region, const std::string& family, bool takes_all);
  void split(std::size_t region);

  /// Makes the table on disk what it is in memory, unless it is held.
  void save();
  /// Removes the files from `first_number` on that the manifest in memory does not name.
  void remove_unused(std::int64_t first_number) const;
  std::map<fs::path, std::int64_t> used_files() const;
  std::map<fs::path, std::int64_t> files_on_disk() const;

  TableThresholds thresholds_;
  std::function<void(const event::TableStep&)> watcher_;
  std::optional<LogWriter> log_;
  std::int64_t memstore_bytes_ = 0;  // of all regions
  bool is_held_ = false;
  /// The manifest on disk names no file from this number on.
  std::int64_t first_unsaved_ = 0;
};

/// The HFiles in a folder laid out as HFileOutputFormat2 leaves it: FOLDER/FAMILY/FILE.
std::vector<BulkFile> find_bulk_files(const fs::path& folder);

}  // namespace mrscope
