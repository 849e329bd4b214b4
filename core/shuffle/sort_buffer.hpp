// Where a map's records wait for the next spill. Hadoop's rules fix when a spill happens
// (spill_meter.hpp) and what it holds, but not how the records lie in memory. Here a key is stored
// once, and a record is that key's number and a value:
//
//   emitted    (to,1) (be,1) (to,1)      keys    0 = to, 1 = be
//                                        records (0,1) (1,1) (0,1)
//
// sort() orders the different keys, counts each one's records, and drops every value into its
// key's place. A key's values stay in the order that they were emitted.
//
// Many jobs emit one value only, such as 1 or nothing. So until a value differs from the spill's
// first, records are not stored at all, but counted for their key:   to: 2 times, be: once.
#pragma once

#include "core/shuffle/key_sort.hpp"

namespace mrscope {

class SortBuffer {
 public:
  /// The sorted records of one partition.
  class Partition final : public RunSource {
   public:
    Partition(SortBuffer& buffer, std::span<const SortedKey> keys) : buffer_(buffer), keys_(keys) {}
    bool next(Run& run) override;
    bool empty() const { return keys_.empty(); }

   private:
    SortBuffer& buffer_;
    std::span<const SortedKey> keys_;
  };

  void add(std::span<const Record> records);
  void sort(const Partitioner& partitioner, const KeyOrder& order);
  /// After sort(), read each partition to its end, in rising order.
  Partition partition(std::int64_t index);
  /// The bytes that it takes to hold and sort what was added.
  std::size_t memory() const;
  /// Keeps the memory, for the next spill or the next task.
  void clear();

 private:
  /// A value of up to four bytes is held in `place` itself. A longer one lies there in
  /// long_values_.
  struct Value {
    std::uint32_t size;
    std::uint32_t place;
  };

  /// Counts the records at the front that have the first value, and returns the rest.
  std::span<const Record> count_alike(std::span<const Record> records);
  void sort_values();
  Bytes bytes_of(const Value& value) const;
  std::uint32_t counted_left(std::uint32_t id) const;
  std::uint32_t stored_left(std::uint32_t id) const;

  KeyTable keys_;

  Buffer<char> first_value_;
  Buffer<std::uint32_t> counts_;  // by key number

  Buffer<std::uint32_t> record_keys_;
  Buffer<Value> record_values_;
  Buffer<char> long_values_;

  Buffer<SortedKey> sorted_keys_;
  Buffer<Value> sorted_values_;
  Buffer<std::uint32_t> value_ends_;  // by key number, in sorted_values_
  std::uint32_t values_read_ = 0;
};

}  // namespace mrscope
