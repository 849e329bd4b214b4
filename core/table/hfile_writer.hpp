#pragma once

#include <functional>

#include "core/base/file.hpp"
#include "core/table/cell.hpp"
#include "core/table/hfile_format.hpp"

namespace mrscope {

/// Writes one HFile (see hfile_format.hpp), uncompressed and with an index of one level.
class HFileWriter {
 public:
  /// `info` is added to the file info that every HFile has.
  HFileWriter(const fs::path& path, std::int64_t block_bytes, hfile::FileInfo info = {});

  /// Cells come in the order of compare_cells().
  void add(const Cell& cell);
  /// Returns the file's size.
  std::int64_t finish();

 private:
  void begin_block();
  /// Returns the block's offset in the file.
  std::int64_t end_block(Bytes magic, std::int64_t previous);
  std::int64_t write_block(Bytes magic, std::int64_t previous, Bytes payload);
  void end_data_block();
  Bytes key_at(std::size_t cell_start) const;

  File file_;
  std::int64_t block_bytes_;
  hfile::FileInfo info_;
  hfile::Trailer trailer_;

  Buffer<char> pending_;  // whole blocks that wait to be written, then the open one
  std::size_t block_start_ = 0;
  std::size_t last_cell_start_ = 0;
  bool has_open_block_ = false;
  std::int64_t written_back_ = 0;

  Buffer<char> index_;
  std::string last_key_;
  std::int64_t key_bytes_ = 0;
  std::int64_t value_bytes_ = 0;
  std::int64_t oldest_ = INT64_MAX;
  std::int64_t newest_ = INT64_MIN;
};

/// An HFile holds one family, so this deals sorted cells out to a file for each.
class FamilyWriters {
 public:
  /// `path_for` is asked once for each family that has a cell. Its folder is made.
  FamilyWriters(std::function<fs::path(Bytes family)> path_for, std::int64_t block_bytes,
                hfile::FileInfo info = {})
      : path_for_(std::move(path_for)), block_bytes_(block_bytes), info_(std::move(info)) {}

  void add(const Cell& cell);
  /// Ends all files, and returns their sizes together. More cells would go to new files.
  std::int64_t finish();

 private:
  std::function<fs::path(Bytes)> path_for_;
  std::int64_t block_bytes_;
  hfile::FileInfo info_;
  std::vector<std::pair<std::string, HFileWriter>> writers_;
};

}  // namespace mrscope
