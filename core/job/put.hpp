// What a reducer emits to write a table: the row as its key, and a Put with that row's cells.
//
//   emit("be", Put().add("content", "count", "5"));
//
// A Put's bytes are each column's family, qualifier and value, every one behind its vint length.
#pragma once

#include <string>

#include "core/job/types.hpp"

namespace mrscope {

constexpr std::size_t kLongestRow = 32767;

/// Counters for lines whose row key an earlier line has too, and for good lines that are left out
/// on purpose. The summary and the window show them.
constexpr Text kCollisionCounter = "ROW_KEY_COLLISIONS";
constexpr Text kDroppedCounter = "DROPPED_LINES";

struct Column {
  Bytes family;
  Bytes qualifier;
  Bytes value;
};

/// Visits the columns in a Put's bytes, in the order that they were added.
void each_column(Bytes put, auto&& visit) {
  for (const char* from = put.data(); from < put.data() + put.size();) {
    const auto take = [&] {
      const std::size_t size = read_vint(from);
      return Bytes(std::exchange(from, from + size), size);
    };
    visit(Column{take(), take(), take()});
  }
}

class Put {
 public:
  Put() { bytes_.reserve(kUsualSize); }
  explicit Put(Bytes bytes) : bytes_(bytes) {}

  Put& add(Text family, Text qualifier, Text value);
  /// As HBase's Bytes.toBytes(double): eight bytes of IEEE 754, big-endian.
  Put& add(Text family, Text qualifier, Double value);

  Bytes bytes() const { return bytes_; }

 private:
  static constexpr std::size_t kUsualSize = 120;
  std::string bytes_;
};

template <>
struct Writable<Put> {
  static std::size_t size(const Put& put) { return put.bytes().size(); }
  static char* write(const Put& put, char* to) { return Writable<Text>::write(put.bytes(), to); }
  static Put read(Bytes bytes) { return Put(bytes); }
  /// family:qualifier=value for each column, with TABs between them.
  static void print(const Put& put, Buffer<char>& out);
};

}  // namespace mrscope
