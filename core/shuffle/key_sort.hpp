// Sorting a spill's keys: by partition, then by key, then by the key's number.
//
// All of that is packed into one 128-bit integer for each key, which vector instructions sort fast:
//
//   | partition | 9 bytes of the key | how many are left | key number |
//       16 bits        72 bits              8 bits          32 bits
//
// Keys that tie on those 9 bytes are sorted again by their next 9, and so on.
#pragma once

#include "core/job/partitioner.hpp"
#include "core/shuffle/key_table.hpp"

namespace mrscope {

struct alignas(16) SortedKey {
  std::uint64_t low;
  std::uint64_t high;

  std::int64_t partition() const { return static_cast<std::int64_t>(high >> 48); }
  std::uint32_t id() const { return static_cast<std::uint32_t>(low); }
};

void sort_keys(const KeyTable& keys, const Partitioner& partitioner, const KeyOrder& order,
               Buffer<SortedKey>& sorted);

}  // namespace mrscope
