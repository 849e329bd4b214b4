#include "core/shuffle/key_table.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // with them, GCC cannot compile it at -Og
#include <xxhash.h>

#include <array>

namespace mrscope {
namespace {

constexpr std::size_t kFewestSlots = 64;
constexpr std::size_t kMostSlots = 1 << 20;  // 16 MiB
constexpr std::size_t kLookAhead = 128;
/// After this many records, a table in which hardly any key came twice gives up.
constexpr std::size_t kTrialRecords = 100'000;

}  // namespace

void KeyTable::add(std::span<const Record> records, std::uint32_t* ids) {
  while (!records.empty()) {
    const auto some = records.first(std::min(records.size(), kLookAhead));
    make_room(some.size());
    if (keys_repeat_) {
      look_up(some, ids);
    } else {
      std::ranges::transform(some, ids, [&](Bytes key) { return store(key); }, &Record::key);
    }
    records = records.subspan(some.size());
    ids += some.size();
  }
}

// The slots are far apart in memory, so most of a look-up is waiting. Taking each step for all of
// the records before the next step lets the waits overlap.
void KeyTable::look_up(std::span<const Record> records, std::uint32_t* ids) {
  std::array<Slot, kLookAhead> wanted;         // NOLINT(*-member-init): each is set before its use
  std::array<std::size_t, kLookAhead> homes;   // NOLINT(*-member-init)
  std::array<std::size_t, kLookAhead> others;  // NOLINT(*-member-init)
  for (std::size_t at = 0; at < records.size(); ++at) {
    wanted[at] = slot_for(records[at].key);
    homes[at] = home_of(wanted[at]);
    __builtin_prefetch(&slots_[homes[at]]);
  }
  // Most keys are short and lie in their home slot. The others are listed, with no branch.
  std::size_t other_count = 0;
  for (std::size_t at = 0; at < records.size(); ++at) {
    const Slot& home = slots_[homes[at]];
    ids[at] = home.id;
    others[other_count] = at;
    other_count +=
        static_cast<std::size_t>((home.difference(wanted[at]) | (home.tail & kLongKey)) != 0);
  }
  for (const std::size_t at : std::span(others).first(other_count)) {
    __builtin_prefetch(&slots_[homes[at] + 3]);
    prefetch_start(ids[at]);
  }
  for (const std::size_t at : std::span(others).first(other_count)) {
    prefetch_key(ids[at]);
  }
  for (const std::size_t at : std::span(others).first(other_count)) {
    ids[at] = find_or_store(records[at].key, wanted[at], homes[at]);
  }
}

void KeyTable::clear() {
  // Spills are much alike, except for a map's last. So the table stays, unless it was nearly empty.
  const bool fits = 32 * slots_taken_ >= slots_.size();
  reset_slots(std::max(fits ? slots_.size() : std::bit_ceil(2 * slots_taken_), kFewestSlots));
  bytes_.clear();
  starts_.clear();
  starts_.push_back(0);
  slots_taken_ = 0;
  records_ = 0;
  is_full_ = false;
  keys_repeat_ = true;
}

inline KeyTable::Slot KeyTable::slot_for(Bytes key) {
  const std::uint64_t head = padded_prefix(key.data(), key.size());
  if (key.size() > kLongestInSlot) {
    return {head, static_cast<std::uint32_t>(XXH3_64bits(key.data(), key.size())) | kLongKey, 0};
  }
  const std::uint64_t rest =
      padded_prefix(key.data() + 8, std::max<std::size_t>(key.size(), 8) - 8);
  return {head, static_cast<std::uint32_t>(rest >> 32 | (key.size() + 1)), 0};
}

inline std::size_t KeyTable::home_of(const Slot& slot) const {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = (slot.head ^ slot.head >> 32) * kOdd + slot.tail;
  return (mixed ^ mixed >> 29) * kOdd >> home_shift_;
}

inline std::uint32_t KeyTable::find_or_store(Bytes key, const Slot& wanted, std::size_t home) {
  for (std::size_t at = home;; at = (at + 1) & (slots_.size() - 1)) {
    Slot& slot = slots_[at];
    if (slot.difference(wanted) == 0 &&
        (key.size() <= kLongestInSlot || this->key(slot.id) == key)) {
      return slot.id;
    }
    if (slot.tail == 0) {
      const std::uint32_t id = store(key);
      if (!is_full_) {
        slot = {wanted.head, wanted.tail, id};
        ++slots_taken_;
      }
      return id;
    }
  }
}

inline std::uint32_t KeyTable::store(Bytes key) {
  bytes_.set_end(copy_padded(key, bytes_.room_for(key.size())));
  starts_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  return size() - 1;
}

void KeyTable::make_room(std::size_t more_keys) {
  if (records_ >= kTrialRecords && size() > records_ - (records_ / 50)) {
    keys_repeat_ = false;
  }
  records_ += more_keys;
  const std::size_t keys = slots_taken_ + more_keys;
  if (!keys_repeat_ || 2 * keys <= slots_.size()) {
    return;
  }
  if (slots_.size() == kMostSlots) {
    is_full_ = is_full_ || 3 * keys > 2 * kMostSlots;
    return;
  }
  const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>());
  reset_slots(std::min(4 * old.size(), kMostSlots));
  for (const Slot& slot : old) {
    if (slot.tail != 0) {
      std::size_t at = home_of(slot);
      while (slots_[at].tail != 0) {
        at = (at + 1) & (slots_.size() - 1);
      }
      slots_[at] = slot;
    }
  }
}

void KeyTable::reset_slots(std::size_t count) {
  slots_.resize(count);
  std::ranges::fill(slots_, Slot{});
  home_shift_ = 64 - std::countr_zero(count);
}

}  // namespace mrscope
