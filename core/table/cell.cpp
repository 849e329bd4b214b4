#include "core/table/cell.hpp"

namespace mrscope {

int compare_cells(const Cell& a, const Cell& b) {
  const auto order = std::tie(a.row, a.family, a.qualifier, b.timestamp, b.type) <=>
                     std::tie(b.row, b.family, b.qualifier, a.timestamp, a.type);
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

const KeyOrder kCellOrder = [](Bytes a, Bytes b) {
  const int by_row = Cell::row_of(a).compare(Cell::row_of(b));
  return by_row != 0 ? by_row : compare_cells(Cell::read(a), Cell::read(b));
};

RowRange RowRange::of_prefix(Bytes prefix) {
  // It stops at the next prefix: "ab" at "ac". A last byte of FF has no next, so it is dropped.
  std::string stop(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  if (!stop.empty()) {
    stop.back() = static_cast<char>(static_cast<unsigned char>(stop.back()) + 1);
  }
  return {std::string(prefix), stop};
}

RowRange RowRange::intersect(const RowRange& other) const {
  return {std::max(start, other.start),
          stop.empty() || other.ends_before(stop) ? other.stop : stop};
}

}  // namespace mrscope
