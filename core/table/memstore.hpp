#pragma once

#include <memory>

#include "core/table/put_cells.hpp"

namespace mrscope {

/// A region's newest Puts, in memory until a flush writes them out as an HFile.
///
/// HBase keeps them in a skip list, since reads come between the writes. A load only writes, so
/// this appends, and sorts when it is read. Each reducer's Puts arrive in order, which makes that
/// sort a merge of a few runs.
class Memstore {
 public:
  void add(const Edit& edit, PutSize size);

  bool empty() const { return entries_.empty(); }
  std::int64_t puts() const { return std::ssize(entries_); }
  /// Of its cells, as HBase counts them.
  std::int64_t bytes() const { return bytes_; }
  /// Of its oldest edit. Logs from there on are still needed.
  std::int64_t first_sequence() const { return first_sequence_; }

  /// Lasts until the next add().
  std::unique_ptr<RunSource> cells(const RowRange& rows = {});

 private:
  class Reader;

  struct Entry {
    std::size_t start;  // of the row in arena_, which the Put follows
    std::uint32_t row_size;
    std::uint32_t put_size;
    std::int64_t timestamp;
  };

  Bytes row_of(const Entry& entry) const { return {&arena_[entry.start], entry.row_size}; }
  void sort();

  Buffer<char> arena_;
  Buffer<Entry> entries_;
  std::vector<std::size_t> run_starts_;
  std::int64_t bytes_ = 0;
  std::int64_t first_sequence_ = INT64_MAX;
};

}  // namespace mrscope
