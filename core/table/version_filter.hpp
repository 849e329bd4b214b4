#pragma once

#include <optional>

#include "core/table/manifest.hpp"

namespace mrscope {

/// Picks the cells that count. Nothing in a table is changed in place: a new value is one more
/// cell, and a delete is one more marker. So every read, flush and compaction passes its sorted
/// cells through this, which drops old versions and whatever a marker hides.
class VersionFilter {
 public:
  enum class Markers : std::uint8_t {
    kDrop,
    kKeep,  // for when older files, which are not in this merge, may hold what they hide
  };

  /// Lets through at most `versions` of a column, and no more than its family keeps.
  VersionFilter(std::span<const Family> families, Markers markers,
                std::int64_t versions = INT64_MAX)
      : families_(families), markers_(markers), most_versions_(versions) {}

  /// Takes each key in order; of equal keys, the one written last comes first.
  bool keeps(Bytes key);

 private:
  /// What markers have said, of a family in one row or of one column.
  struct Deleted {
    std::optional<std::int64_t> up_to;
    std::vector<std::int64_t> versions;

    bool hides(std::int64_t timestamp) const {
      return timestamp <= up_to || std::ranges::contains(versions, timestamp);
    }
    void clear() {
      up_to.reset();
      versions.clear();
    }
  };

  void enter_column(Bytes column, const Cell& cell);

  std::span<const Family> families_;
  Markers markers_;
  std::int64_t most_versions_;

  Buffer<char> column_;  // the last key, up to its timestamp
  std::int64_t family_versions_ = 0;
  std::int64_t versions_left_ = 0;
  std::optional<std::int64_t> last_timestamp_;
  Deleted in_family_;
  Deleted in_column_;
};

}  // namespace mrscope
