// Hadoop's byte formats: big-endian integers and vints.
//
// A vint takes one byte up to 127. A larger number is the byte 0x90 - k, then k big-endian bytes:
//   5 = 05      128 = 8f 80      256 = 8e 01 00      70000 = 8d 01 11 70
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace mrscope {

using Bytes = std::string_view;

constexpr std::int64_t kKiB = 1024;
constexpr std::int64_t kMiB = 1024 * kKiB;
constexpr std::int64_t kGiB = 1024 * kMiB;

static_assert(std::endian::native == std::endian::little);

template <std::integral T>
T load_big_endian(const char* from) {
  T number;
  std::memcpy(&number, from, sizeof number);
  return std::byteswap(number);
}

template <std::integral T>
char* store_big_endian(T number, char* to) {
  number = std::byteswap(number);
  std::memcpy(to, &number, sizeof number);
  return to + sizeof number;
}

constexpr std::size_t kMaxVintSize = 9;

constexpr std::size_t vint_size(std::uint64_t number) {
  return number < 128 ? 1 : 1 + ((std::bit_width(number) + 7) / 8);
}

/// Returns the end of what it wrote.
inline char* write_vint(std::uint64_t number, char* to) {
  if (number < 128) [[likely]] {
    *to = static_cast<char>(number);
    return to + 1;
  }
  const std::size_t bytes = vint_size(number) - 1;
  *to++ = static_cast<char>(0x90 - bytes);
  for (std::size_t left = bytes; left > 0; --left) {
    *to++ = static_cast<char>(number >> (8 * (left - 1)));
  }
  return to;
}

/// Reads at most kMaxVintSize bytes, and moves `from` past them. Only for numbers that are not
/// negative.
inline std::uint64_t read_vint(const char*& from) {
  const auto first = static_cast<unsigned char>(*from++);
  if (first < 128) [[likely]] {
    return first;
  }
  std::uint64_t number = 0;
  for (int left = 8 - (first & 7); left > 0; --left) {
    number = number << 8 | static_cast<unsigned char>(*from++);
  }
  return number;
}

/// The CRC-32 of zlib and Hadoop. Pass an earlier result as `so_far` to continue it.
std::uint32_t crc32(Bytes bytes, std::uint32_t so_far = 0);

}  // namespace mrscope
