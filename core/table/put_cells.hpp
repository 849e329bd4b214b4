// From Puts to cells. The memstore and a bulk load's reducer both do this, one row at a time.
#pragma once

#include <vector>

#include "core/table/manifest.hpp"

namespace mrscope {

/// A Put on its way into a table.
struct Edit {
  /// Counts up through a table's life. It tells recovery which edits were flushed already.
  std::int64_t sequence = 0;
  std::int64_t timestamp = 0;
  Bytes row;
  Bytes put;
};

struct PutSize {
  std::int64_t cells = 0;
  std::int64_t bytes = 0;
};

/// Throws for what HBase would not take: a row that is empty or too long, no columns, or a family
/// that the table lacks.
PutSize check_put(Bytes row, Bytes put, std::span<const Family> families);

/// Adds an edit's cells to those of its row, which stay in order. One with the key of an earlier
/// cell takes its place.
void add_cells(const Edit& edit, std::vector<Cell>& row_cells);

}  // namespace mrscope
