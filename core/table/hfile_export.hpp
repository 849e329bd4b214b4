// A table's own files may hold hidden versions, delete markers and both halves of a split region,
// and its last Puts may be in a log. An export holds just what a scan sees.
#pragma once

#include "core/table/table.hpp"

namespace mrscope {

struct Exported {
  std::int64_t rows = 0;
  std::int64_t files = 0;
};

/// Writes FAMILY/FILE into `folder`, one for each region and family, as HBase's bulk loader takes
/// them. The folder appears once it is complete. One that exists is a Refusal.
Exported export_hfiles(Table& table, const fs::path& folder);

}  // namespace mrscope
