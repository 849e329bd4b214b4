#pragma once

#include "core/base/bytes.hpp"

namespace mrscope {

/// When a table flushes, compacts and splits.
struct TableThresholds {
  /// A region's memstore is written out at this size.
  std::int64_t flush_bytes = 128 * kMiB;
  /// A family's files in one region are merged when there are this many. HBase starts at 3, in the
  /// background, and makes writers wait at 16. Here the writer always waits.
  std::int64_t compaction_files = 16;
  /// A region with more than this in its files splits.
  std::int64_t region_bytes = 10 * kGiB;
  std::int64_t hfile_block_bytes = 64 * kKiB;

  bool operator==(const TableThresholds&) const = default;
};

}  // namespace mrscope
