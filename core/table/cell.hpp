// A table is one sorted map from (row, family, qualifier, timestamp) to a value. An entry is a
// cell, and the bytes of its key are those of HBase's KeyValue:
//
//   | row length | row | family length | family | qualifier | timestamp | type |
//      2 bytes             1 byte                              8 bytes    1 byte
//
// Memstores, HFiles and merges of them all hand out cells as a RunSource, one value for each key.
#pragma once

#include <string>

#include "core/base/short_copy.hpp"
#include "core/job/records.hpp"

namespace mrscope {

/// mrscope writes only Puts. The others are delete markers, which HFiles from HBase may hold.
enum class CellType : std::uint8_t {
  kPut = 4,
  kDelete = 8,
  kDeleteFamilyVersion = 10,
  kDeleteColumn = 12,
  kDeleteFamily = 14,
};

struct Cell {
  static constexpr std::size_t kKeyHead = 3;  // the two lengths
  static constexpr std::size_t kKeyTail = 9;  // timestamp and type

  Bytes row;
  Bytes family;
  Bytes qualifier;
  std::int64_t timestamp = 0;
  CellType type = CellType::kPut;
  Bytes value;

  /// Whether the lengths inside `key` fit it, which read() relies on.
  static bool is_key(Bytes key) {
    if (key.size() < kKeyHead + kKeyTail) {
      return false;
    }
    const std::size_t room = key.size() - kKeyHead - kKeyTail;
    const std::size_t row_size = load_big_endian<std::uint16_t>(key.data());
    return row_size <= room && static_cast<unsigned char>(key[2 + row_size]) <= room - row_size;
  }

  static Bytes row_of(Bytes key) {
    return {key.data() + 2, load_big_endian<std::uint16_t>(key.data())};
  }

  static Cell read(Bytes key, Bytes value = {}) {
    const Bytes row = row_of(key);
    const Bytes family(row.end() + 1, static_cast<unsigned char>(*row.end()));
    const char* const tail = key.end() - kKeyTail;
    return {row,
            family,
            {family.end(), tail},
            load_big_endian<std::int64_t>(tail),
            static_cast<CellType>(key.back()),
            value};
  }

  std::size_t key_size() const {
    return kKeyHead + row.size() + family.size() + qualifier.size() + kKeyTail;
  }

  /// Returns the end of what it wrote.
  char* write_key(char* to) const {
    to = copy_short(row, store_big_endian(static_cast<std::uint16_t>(row.size()), to));
    *to++ = static_cast<char>(family.size());
    to = store_big_endian(timestamp, copy_short(qualifier, copy_short(family, to)));
    *to++ = static_cast<char>(type);
    return to;
  }

  /// With its two lengths, as HBase counts it towards a flush.
  std::int64_t size() const { return static_cast<std::int64_t>(8 + key_size() + value.size()); }
};

/// `a == b` for a family's name, which is asked of every cell and is too short to call memcmp for.
inline bool same_name(Bytes a, Bytes b) {
  return a.size() == b.size() && std::ranges::mismatch(a, b).in1 == a.end();
}

/// Row, family and qualifier ascend. Timestamps descend, so a column's newest version comes first,
/// and so do types, so a delete marker comes before what it hides.
int compare_cells(const Cell& a, const Cell& b);

/// The same order for keys. Comparing them as plain bytes would be wrong.
extern const KeyOrder kCellOrder;

/// From `start` up to but without `stop`. An empty `stop` means no end.
struct RowRange {
  std::string start;
  std::string stop;

  static RowRange of_row(Bytes row) { return {std::string(row), std::string(row) + '\0'}; }
  static RowRange of_prefix(Bytes prefix);

  bool ends_before(Bytes row) const { return !stop.empty() && row >= stop; }
  /// Whether it has any row from `first` to `last`.
  bool touches(Bytes first, Bytes last) const { return last >= start && !ends_before(first); }
  bool is_empty() const { return ends_before(start); }
  RowRange intersect(const RowRange& other) const;
};

}  // namespace mrscope
