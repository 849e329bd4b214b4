#include "core/table/memstore.hpp"

namespace mrscope {

class Memstore::Reader final : public RunSource {
 public:
  Reader(const Memstore& memstore, std::span<const Entry> entries)
      : memstore_(memstore), entries_(entries) {}

  bool next(Run& run) override {
    if (next_cell_ == row_cells_.size() && !gather_row()) {
      return false;
    }
    const Cell& cell = row_cells_[next_cell_++];
    key_.resize(cell.key_size());
    cell.write_key(key_.data());
    run = {key_.view(), cell.value};
    return true;
  }

 private:
  bool gather_row() {
    if (entries_.empty()) {
      return false;
    }
    row_cells_.clear();
    next_cell_ = 0;
    const Bytes row = memstore_.row_of(entries_.front());
    do {
      const Entry& entry = entries_.front();
      const Bytes put(memstore_.row_of(entry).end(), entry.put_size);
      add_cells({.timestamp = entry.timestamp, .row = row, .put = put}, row_cells_);
      entries_ = entries_.subspan(1);
    } while (!entries_.empty() && memstore_.row_of(entries_.front()) == row);
    return true;
  }

  const Memstore& memstore_;
  std::span<const Entry> entries_;
  std::vector<Cell> row_cells_;
  std::size_t next_cell_ = 0;
  Buffer<char> key_;
};

void Memstore::add(const Edit& edit, PutSize size) {
  if (empty() || edit.row < row_of(entries_[entries_.size() - 1])) {
    run_starts_.push_back(entries_.size());
  }
  entries_.push_back({arena_.size(), static_cast<std::uint32_t>(edit.row.size()),
                      static_cast<std::uint32_t>(edit.put.size()), edit.timestamp});
  arena_.append(edit.row);
  arena_.append(edit.put);
  bytes_ += size.bytes;
  first_sequence_ = std::min(first_sequence_, edit.sequence);
}

// The merge is stable, so a row's Puts stay in the order that they came.
void Memstore::sort() {
  const std::size_t runs = run_starts_.size();
  const auto start_of = [&](std::size_t run) {
    return run < runs ? entries_.begin() + run_starts_[run] : entries_.end();
  };
  for (std::size_t width = 1; width < runs; width *= 2) {
    for (std::size_t run = 0; run + width < runs; run += 2 * width) {
      std::inplace_merge(start_of(run), start_of(run + width), start_of(run + (2 * width)),
                         [&](const Entry& a, const Entry& b) { return row_of(a) < row_of(b); });
    }
  }
  run_starts_.resize(std::min<std::size_t>(runs, 1));
}

std::unique_ptr<RunSource> Memstore::cells(const RowRange& rows) {
  sort();
  const Entry* const first = std::ranges::partition_point(
      entries_, [&](const Entry& entry) { return row_of(entry) < rows.start; });
  const Entry* const end =
      std::partition_point(first, std::as_const(entries_).end(),
                           [&](const Entry& entry) { return !rows.ends_before(row_of(entry)); });
  return std::make_unique<Reader>(*this, std::span(first, end));
}

}  // namespace mrscope
