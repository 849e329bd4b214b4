#include "core/shuffle/key_sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <vector>

namespace mrscope {
namespace {

constexpr std::size_t kBytesAtOnce = 9;

/// `rest` is the key from the depth on that is being sorted by.
[[gnu::always_inline]] inline SortedKey pack(std::uint64_t partition, Bytes rest,
                                             std::uint32_t id) {
  const std::uint64_t first_eight = padded_prefix(rest.data(), rest.size());
  const std::uint64_t ninth = padded_prefix(rest.data() + 8, rest.size() > 8 ? 1 : 0) >> 56;
  // With the length, "a" comes before "a\0", although both are filled up with zeros.
  const std::uint64_t left = std::min(rest.size(), kBytesAtOnce + 1);
  return {.low = first_eight << 48 | ninth << 40 | left << 32 | id,
          .high = partition << 48 | first_eight >> 16};
}

bool has_more_bytes(const SortedKey& key) { return (key.low >> 32 & 0xff) > kBytesAtOnce; }

bool ties(const SortedKey& a, const SortedKey& b) {
  return a.high == b.high && a.low >> 32 == b.low >> 32;
}

void sort_as_integers(std::span<SortedKey> keys) {
  constexpr std::size_t kWorthVectors = 8;
  if (keys.size() >= kWorthVectors) {
    hwy::VQSort(reinterpret_cast<hwy::uint128_t*>(keys.data()), keys.size(), hwy::SortAscending());
  } else {
    std::ranges::sort(keys, {}, [](const SortedKey& key) { return std::pair(key.high, key.low); });
  }
}

/// Keys that are the same up to `depth`.
struct Range {
  std::span<SortedKey> keys;
  std::size_t depth = 0;
};

/// Paths and URLs share long starts, which would take many rounds of 9 bytes to get past.
void skip_shared_bytes(const KeyTable& keys, Range& range) {
  Bytes shared = keys.key(range.keys.front().id()).substr(range.depth);
  for (const SortedKey& key : range.keys) {
    const Bytes rest = keys.key(key.id()).substr(range.depth);
    if (!rest.starts_with(shared)) {
      shared = {shared.begin(), std::ranges::mismatch(shared, rest).in1};
    }
  }
  range.depth += shared.size();
}

void sort_by_bytes(const KeyTable& keys, std::span<SortedKey> all) {
  std::vector<Range> tied;
  for (std::vector<Range> unsorted{{all}}; !unsorted.empty(); unsorted = std::exchange(tied, {})) {
    for (const auto& [range, depth] : unsorted) {
      sort_as_integers(range);
      for (auto first = range.begin(); first != range.end();) {
        const auto end = std::find_if_not(first + 1, range.end(),
                                          [&](const SortedKey& key) { return ties(key, *first); });
        if (end - first > 1 && has_more_bytes(*first)) {
          tied.push_back({{first, end}, depth + kBytesAtOnce});
          if (tied.back().keys.size() == range.size()) {
            skip_shared_bytes(keys, tied.back());
          }
        }
        first = end;
      }
    }
    for (const auto& [range, depth] : tied) {
      for (SortedKey& key : range) {
        prefetch_ahead(keys, {&key, std::to_address(all.end())});
        key = pack(key.partition(), keys.key(key.id()).substr(depth), key.id());
      }
    }
  }
}

/// A merge sort, which calls the job's comparison least, and knows which keys it will need next.
void sort_by_order(const KeyTable& keys, const KeyOrder& order, std::span<SortedKey> range,
                   Buffer<SortedKey>& scratch) {
  constexpr std::size_t kFitsInCache = 4096;
  const auto before = [&](const SortedKey& a, const SortedKey& b) {
    return a.partition() != b.partition() ? a.partition() < b.partition()
                                          : order(keys.key(a.id()), keys.key(b.id())) < 0;
  };
  if (range.size() <= kFitsInCache) {
    std::ranges::stable_sort(range, before);
    return;
  }
  std::span<SortedKey> left = range.first(range.size() / 2);
  std::span<SortedKey> right = range.subspan(left.size());
  sort_by_order(keys, order, left, scratch);
  sort_by_order(keys, order, right, scratch);
  scratch.clear();
  scratch.append(left);
  left = scratch;
  // What is left of the right half at the end is in its place already.
  for (auto to = range.begin(); !left.empty(); ++to) {
    std::span<SortedKey>& from =
        !right.empty() && before(right.front(), left.front()) ? right : left;
    prefetch_ahead(keys, from);
    *to = from.front();
    from = from.subspan(1);
  }
}

}  // namespace

void sort_keys(const KeyTable& keys, const Partitioner& partitioner, const KeyOrder& order,
               Buffer<SortedKey>& sorted) {
  sorted.resize(keys.size());
  for (std::uint32_t id = 0; id < keys.size(); ++id) {
    sorted[id] = pack(partitioner.partition_of(keys.key(id)), keys.key(id), id);
  }
  if (order) {
    Buffer<SortedKey> scratch;
    sort_by_order(keys, order, sorted, scratch);
  } else {
    sort_by_bytes(keys, sorted);
  }
}

}  // namespace mrscope
