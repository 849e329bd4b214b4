#include "core/table/put_cells.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/job/put.hpp"

namespace mrscope {
namespace {

/// compare_cells() for Puts of one row. Names are short and mostly differ in their first byte.
std::strong_ordering column_order(const Cell& a, const Cell& b) {
  const auto order_of = [](Bytes x, Bytes y) {
    const auto [in_x, in_y] = std::ranges::mismatch(x, y);
    return in_x == x.end() || in_y == y.end()
               ? x.size() <=> y.size()
               : static_cast<unsigned char>(*in_x) <=> static_cast<unsigned char>(*in_y);
  };
  auto order = order_of(a.family, b.family);
  order = order != 0 ? order : order_of(a.qualifier, b.qualifier);
  return order != 0 ? order : b.timestamp <=> a.timestamp;
}

}  // namespace

PutSize check_put(Bytes row, Bytes put, std::span<const Family> families) {
  if (row.empty() || row.size() > kLongestRow) {
    throw Error("the row key \"{}\" has {} bytes. A table takes from 1 to the limit of {}",
                shortened(row, 40), row.size(), kLongestRow);
  }
  if (put.empty()) {
    throw Error("the Put for the row \"{}\" has no columns", shortened(row, 40));
  }
  PutSize size;
  each_column(put, [&](const Column& column) {
    family_named(families, column.family);
    ++size.cells;
    size.bytes +=
        Cell{row, column.family, column.qualifier, 0, CellType::kPut, column.value}.size();
  });
  return size;
}

void add_cells(const Edit& edit, std::vector<Cell>& row_cells) {
  each_column(edit.put, [&](const Column& column) {
    const Cell cell{edit.row,       column.family,  column.qualifier,
                    edit.timestamp, CellType::kPut, column.value};
    if (row_cells.empty() || column_order(row_cells.back(), cell) < 0) {
      row_cells.push_back(cell);
      return;
    }
    const auto place = std::ranges::partition_point(
        row_cells, [&](const Cell& other) { return column_order(other, cell) < 0; });
    if (column_order(*place, cell) == 0) {
      *place = cell;
    } else {
      row_cells.insert(place, cell);
    }
  });
}

}  // namespace mrscope
