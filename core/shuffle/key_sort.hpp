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

/// For a loop that reads keys in this order: asks for one that it will soon come to.
[[gnu::always_inline]] inline void prefetch_ahead(const KeyTable& keys,
                                                  std::span<const SortedKey> coming) {
  constexpr std::size_t kLookAhead = 16;
  if (coming.size() > 2 * kLookAhead) {
    keys.prefetch_start(coming[2 * kLookAhead].id());
    keys.prefetch_key(coming[kLookAhead].id());
  }
}

/// With an `order` of the job's own, the packed bytes play no part.
void sort_keys(const KeyTable& keys, const Partitioner& partitioner, const KeyOrder& order,
               Buffer<SortedKey>& sorted);

}  // namespace mrscope
