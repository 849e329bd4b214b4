// A table's folder:
//
//   manifest               what of the rest belongs to the table (manifest.hpp)
//   data/FAMILY/000007     HFiles
//   logs/000008            write-ahead logs, until all that they hold is flushed
#pragma once

#include <functional>

#include "core/table/hfile_reader.hpp"
#include "core/table/memstore.hpp"

namespace mrscope {

struct Scan {
  RowRange rows;
  /// Each is a family or family:qualifier. None means all.
  std::vector<std::string> columns;
  std::int64_t versions = 1;
  /// In rows.
  std::int64_t limit = INT64_MAX;
};

/// A table, open for reading. It changes nothing on disk, and needs no lock.
class Table {
 public:
  /// Puts that a crash left unflushed are read back from the logs.
  explicit Table(fs::path folder);

  const Manifest& manifest() const { return manifest_; }
  const Memstore& memstore(std::size_t region) const { return memstores_[region]; }
  fs::path path_of(const StoreFile& file) const { return file_path(file.family, file.number); }

  /// Visits cells in order, and returns how many rows they were in. It holds one region's files
  /// open at a time, and one block of each. A cell's views last for its call.
  std::int64_t scan(const Scan& scan, const std::function<void(const Cell&)>& visit);

 private:
  friend class TableWriter;  // which is this with the means to change it

  /// Some of a region's files and perhaps its memstore, read as one.
  struct Merged {
    std::vector<std::unique_ptr<HFile>> files;
    std::unique_ptr<RunSource> cells;
  };

  Table(fs::path folder, Manifest manifest);

  Merged merge(std::span<const StoreFile> files, Memstore* memstore, const RowRange& rows) const;
  std::unique_ptr<HFile> open(const StoreFile& file) const;
  void replay_logs();
  void require_file(const fs::path& path) const;
  fs::path file_path(Bytes family, std::int64_t number) const;
  fs::path log_path(std::int64_t number) const;

  fs::path folder_;
  Manifest manifest_;
  std::vector<Memstore> memstores_;  // by region
  std::map<std::int64_t, std::int64_t> last_sequence_in_log_;
};

}  // namespace mrscope
