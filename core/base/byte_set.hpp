#pragma once

#include <array>
#include <cstdint>

#include "core/base/bytes.hpp"

namespace mrscope {

/// A set of ASCII characters that is searched for 64 bytes at a time, with the widest vector
/// instructions of the processor that it runs on.
class ByteSet {
 public:
  static constexpr std::size_t kWindow = 64;

  constexpr explicit ByteSet(Bytes members) {
    for (const char member : members) {
      rows_.at(member & 15) |= 1 << (member >> 4);
    }
  }

  /// Bit i is set if text[i] is a member. Looks at the first kWindow bytes only.
  std::uint64_t find_in(Bytes text) const;

 private:
  // A character's low four bits pick a row, and its high four pick a bit of that row.
  std::array<std::uint8_t, 16> rows_{};
};

}  // namespace mrscope
