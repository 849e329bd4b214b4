#include "core/table/version_filter.hpp"

namespace mrscope {

bool VersionFilter::keeps(Bytes key) {
  const Cell cell = Cell::read(key);
  if (const Bytes column = key.substr(0, key.size() - Cell::kKeyTail); column != column_.view()) {
    enter_column(column, cell);
  }
  if (cell.type == CellType::kPut) {
    const bool is_overwritten = std::exchange(last_timestamp_, cell.timestamp) == cell.timestamp;
    return !is_overwritten && !in_family_.hides(cell.timestamp) &&
           !in_column_.hides(cell.timestamp) && versions_left_-- > 0;
  }
  using enum CellType;
  Deleted& deleted =
      cell.type == kDeleteFamily || cell.type == kDeleteFamilyVersion ? in_family_ : in_column_;
  if (cell.type == kDeleteFamily || cell.type == kDeleteColumn) {
    deleted.up_to = std::max(deleted.up_to, std::optional(cell.timestamp));
  } else {
    deleted.versions.push_back(cell.timestamp);
  }
  return markers_ == Markers::kKeep;
}

void VersionFilter::enter_column(Bytes column, const Cell& cell) {
  const Bytes row_and_family = column.substr(0, column.size() - cell.qualifier.size());
  if (!column_.view().starts_with(row_and_family)) {
    family_versions_ = std::min(most_versions_, family_named(families_, cell.family).versions);
    in_family_.clear();
  }
  column_.clear();
  column_.set_end(copy_padded(column, column_.room_for(column.size())));
  versions_left_ = family_versions_;
  last_timestamp_.reset();
  in_column_.clear();
}

}  // namespace mrscope
