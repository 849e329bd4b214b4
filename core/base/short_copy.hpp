#pragma once

#include "core/base/bytes.hpp"

namespace mrscope {

/// Copies, and returns the end of the copy. A cell is made of many pieces of a few bytes, for which
/// a call of memcpy costs more than the copy; two moves that overlap do it instead.
inline char* copy_short(Bytes from, char* to) {
  const std::size_t size = from.size();
  const auto copy_both_ends = [&](std::size_t width) {
    std::memcpy(to, from.data(), width);
    std::memcpy(to + size - width, from.data() + size - width, width);
  };
  if (size > 16) {
    std::memcpy(to, from.data(), size);
  } else if (size >= 8) {
    copy_both_ends(8);
  } else if (size >= 4) {
    copy_both_ends(4);
  } else if (size >= 2) {
    copy_both_ends(2);
  } else if (size == 1) {
    *to = from.front();
  }
  return to + size;
}

}  // namespace mrscope
