// Numbers of variable length, as Protobuf, Avro and the trace write them: seven bits to a byte,
// lowest first, with the top bit set on all bytes but the last.
#pragma once

#include <cstdint>
#include <optional>

#include "core/base/bytes.hpp"

namespace mrscope {

constexpr std::size_t kLongestVarint = 10;

/// Returns the end of what it wrote.
inline char* store_varint(std::uint64_t number, char* to) {
  for (; number >= 0x80; number >>= 7) {
    *to++ = static_cast<char>(number | 0x80);
  }
  *to++ = static_cast<char>(number);
  return to;
}

/// Takes one off the front. Nothing if `bytes` ends first, or if it has more than 64 bits.
inline std::optional<std::uint64_t> take_varint(Bytes& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) {
      return number;
    }
  }
  return std::nullopt;
}

/// Moves the sign to the lowest bit, so that a small negative number is short too.
constexpr std::uint64_t to_zigzag(std::int64_t number) {
  return static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
}
constexpr std::int64_t from_zigzag(std::uint64_t bits) {
  return static_cast<std::int64_t>(bits >> 1 ^ -(bits & 1));
}

}  // namespace mrscope
