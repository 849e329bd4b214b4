#pragma once

#include <memory>
#include <optional>

#include "core/base/file.hpp"
#include "core/table/cell.hpp"
#include "core/table/hfile_format.hpp"

namespace mrscope {

/// An HFile of ours or of HBase's, open for reading. No byte of a block is used before its checksum
/// has matched, and damage is thrown with the file's path.
class HFile {
 public:
  struct Totals {
    std::int64_t data_blocks = 0;
    std::int64_t checksums = 0;
    std::int64_t cells = 0;
    std::int64_t rows = 0;
    std::int64_t delete_markers = 0;
    std::vector<std::string> families;
    /// An HFile that is not a table's may have an order of its own.
    bool is_in_table_order = true;
  };

  /// A file that is no HFile, or one of a kind that is not read here, is a Refusal. The trailer is
  /// the one part with no checksum in the file, so whoever kept its checksum can pass it.
  explicit HFile(const fs::path& path, std::optional<std::uint32_t> trailer_checksum = {});

  const fs::path& path() const { return file_.path(); }
  std::int64_t size() const { return file_.size(); }
  const hfile::Trailer& trailer() const { return trailer_; }
  std::uint32_t trailer_checksum() const { return trailer_checksum_; }
  const hfile::FileInfo& info() const { return info_; }

  /// All three are empty in a file with no cells.
  std::string first_row() const;
  std::string last_row() const;
  std::string middle_row() const;

  /// The cells of some rows, one block in memory at a time. It must not outlast this.
  std::unique_ptr<RunSource> cells(const RowRange& rows = {}) const;
  /// Reads all of the file, and checks its checksums and counts.
  Totals verify() const;

 private:
  class Scanner;

  struct Block {
    std::string magic;
    std::int64_t end = 0;  // in the file
    std::int64_t checksums = 0;
    hfile::Checksum checksum{};
    Bytes payload;
    Buffer<char> stored;
    Buffer<char> unpacked;
  };

  struct IndexEntry {
    std::int64_t offset;
    Bytes row;
  };

  void read_trailer(std::optional<std::uint32_t> expected_checksum);
  void read_index_and_info();
  void read_block(std::int64_t offset, Block& block) const;
  /// The offset of the first data block that may hold `row`.
  std::int64_t find_block(Bytes row) const;
  /// Runs `work`, and turns an Undecodable into a message.
  auto decoding(std::string_view what, std::int64_t offset, auto&& work) const;
  [[noreturn]] void report_damage(std::string_view what) const;

  File file_;
  hfile::Trailer trailer_;
  std::uint32_t trailer_checksum_ = 0;
  hfile::FileInfo info_;
  Block root_block_;
  std::vector<IndexEntry> root_;
  std::optional<hfile::Checksum> checksum_;  // of all its blocks
  bool has_tags_ = false;
  bool has_sequence_numbers_ = false;
};

}  // namespace mrscope
