#pragma once

#include <span>

#include "core/job/records.hpp"

namespace mrscope {

/// Gives keys numbers, counting up from 0, and a key that it has seen the same number again. Most
/// keys repeat, and then only the different ones need to be stored and sorted.
///
/// It is free to forget: a key gets a fresh number each time once the table is full, or once keys
/// have turned out not to repeat. A key's numbers never go down, so sorting by key and then by
/// number keeps its records in the order that they came.
class KeyTable {
 public:
  KeyTable() { clear(); }

  /// Writes the number of each record's key to `ids`.
  void add(std::span<const Record> records, std::uint32_t* ids);
  void clear();

  std::uint32_t size() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  Bytes key(std::uint32_t id) const {
    return {bytes_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  std::size_t memory() const {
    return bytes_.size() + (starts_.size() * sizeof(std::uint32_t)) +
           (slots_.size() * sizeof(Slot));
  }

  /// Two steps to have key(id) in the cache by the time that it is wanted.
  void prefetch_start(std::uint32_t id) const { __builtin_prefetch(&starts_[id]); }
  void prefetch_key(std::uint32_t id) const {
    __builtin_prefetch(&bytes_[starts_[id]]);
    __builtin_prefetch(&bytes_[starts_[id] + 31]);  // copy_padded reads this far
  }

 private:
  /// Holds a key of up to 11 bytes whole, and a longer one's start and some of its hash.
  struct Slot {
    std::uint64_t head;
    std::uint32_t tail;  // 0 in a free slot
    std::uint32_t id;

    std::uint64_t difference(const Slot& other) const {
      return (head ^ other.head) | (tail ^ other.tail);
    }
  };
  /// The bit of `tail` which says that the key is not whole.
  static constexpr std::uint32_t kLongKey = 0x80;
  static constexpr std::size_t kLongestInSlot = 11;

  void look_up(std::span<const Record> records, std::uint32_t* ids);
  static Slot slot_for(Bytes key);
  std::size_t home_of(const Slot& slot) const;
  std::uint32_t find_or_store(Bytes key, const Slot& wanted, std::size_t home);
  std::uint32_t store(Bytes key);
  void make_room(std::size_t more_keys);
  void reset_slots(std::size_t count);

  Buffer<char> bytes_;
  Buffer<std::uint32_t> starts_;
  Buffer<Slot> slots_;
  int home_shift_ = 0;
  std::size_t slots_taken_ = 0;
  std::size_t records_ = 0;
  bool is_full_ = false;
  bool keys_repeat_ = true;
};

}  // namespace mrscope
