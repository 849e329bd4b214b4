// What a table is made of: its families, its regions, their files, and its logs. The manifest is
// the only file of a table that is ever replaced, and that takes one rename. So a flush, a
// compaction, a split, a bulk load or a whole new table is there entirely or not at all, and a file
// that the manifest does not name is rubbish.
#pragma once

#include <string>
#include <vector>

#include "core/base/file.hpp"
#include "core/table/cell.hpp"

namespace mrscope {

struct Family {
  std::string name;
  /// How many of a column's newest versions are kept.
  std::int64_t versions = 1;
};

struct StoreFile {
  std::string family;
  std::int64_t number = 0;
  std::int64_t bytes = 0;
  std::int64_t cells = 0;
  std::string first_row;
  std::string last_row;
  std::int64_t trailer_checksum = 0;
  /// After a split both daughters read the parent's file, each its own half. `bytes` and `cells`
  /// are then an estimate of that half.
  bool is_shared = false;
};

struct Region {
  std::int64_t id = 0;
  RowRange rows;
  /// Its edits up to this one are in its files.
  std::int64_t flushed_sequence = 0;
  /// Oldest first. Of two cells with the same key, the one in the later file counts.
  std::vector<StoreFile> files;

  std::int64_t bytes() const;
};

struct Manifest {
  std::vector<Family> families;
  /// In key order. Together they cover every possible row.
  std::vector<Region> regions;
  std::vector<std::int64_t> logs;
  /// Of the next file or log.
  std::int64_t next_number = 1;
  std::int64_t last_sequence = 0;
  std::int64_t last_timestamp = 0;

  /// A table with no cells. Names and keys that are not valid are a Refusal.
  static Manifest create(std::vector<Family> families, const std::vector<std::string>& split_keys);
  static Manifest read(const fs::path& path);
  std::string bytes() const;

  std::size_t region_of(Bytes row) const;
  /// Where the second and later regions start.
  std::vector<std::string> split_keys() const;
};

constexpr std::string_view kManifestName = "manifest";

/// A family that is not there is a Refusal.
const Family& family_named(std::span<const Family> families, Bytes name);

/// Tables and families are folders, so a name that could lead anywhere else is a Refusal.
void check_name(std::string_view what, std::string_view name);

/// The keys of a list as --split-keys takes it, sorted.
std::vector<std::string> parse_split_keys(std::string_view list);

}  // namespace mrscope
