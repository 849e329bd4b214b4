// When a map spills. This is the arithmetic of Hadoop's MapOutputBuffer, without its bytes.
//
// Hadoop's buffer is a ring. From a point called the equator, records grow one way, and 16 bytes
// of bookkeeping for each record grow the other way:
//
//          <- 16 | 16 | 16 | equator | key value | key value | key value ->
//
// Before each record is added, the buffer is spilled if that record's bookkeeping would take it to
// the soft limit, 80% by default. A new equator is then put in the free part of the ring.
#pragma once

#include <algorithm>
#include <cstdint>

namespace mrscope {

class SpillMeter {
 public:
  static constexpr std::int64_t kBookkeeping = 16;

  /// In 32-bit floats, as Hadoop has it: 838,860 for 1 MiB at 0.8.
  static std::int64_t soft_limit(std::int64_t capacity, float fraction) {
    return static_cast<std::int64_t>(static_cast<float>(capacity) * fraction);
  }

  SpillMeter(std::int64_t capacity, float fraction)
      : capacity_(capacity), soft_limit_(soft_limit(capacity, fraction)) {}

  std::int64_t records() const { return records_; }
  std::int64_t equator() const { return equator_; }
  /// Counts the bookkeeping of the next record too. That is aligned to 16 bytes.
  std::int64_t used() const {
    return (kBookkeeping * (records_ + 1)) + data_ + (equator_ & (kBookkeeping - 1));
  }

  bool at_soft_limit() const { return used() >= soft_limit_ && records_ > 0; }
  bool has_room_for(std::int64_t key_size, std::int64_t size) const {
    return capacity_ - used() > gap_before(key_size) + size + (2 * kBookkeeping);
  }

  void add(std::int64_t key_size, std::int64_t size) {
    data_ += gap_before(key_size) + size;
    ++records_;
  }

  /// Adds many records in one go, if they are clear of the soft limit and of the ring's end.
  bool try_add_all(std::int64_t records, std::int64_t bytes) {
    const std::int64_t to_ring_end = capacity_ - equator_ - data_;
    const bool is_clear = used() + (kBookkeeping * (records + 2)) + bytes < soft_limit_ &&
                          (to_ring_end <= 0 || bytes < to_ring_end);
    records_ += is_clear ? records : 0;
    data_ += is_clear ? bytes : 0;
    return is_clear;
  }

  /// The new equator leaves room for bookkeeping in proportion to the records seen so far.
  void restart_after_soft_limit(std::int64_t average_record_size) {
    const std::int64_t free = capacity_ - used();
    const std::int64_t for_bookkeeping = free / (kBookkeeping + average_record_size) * kBookkeeping;
    restart_at(equator_ + data_ +
               std::max((2 * kBookkeeping) - 1, std::min(free / 2, for_bookkeeping)));
  }
  void restart_after_no_room() { restart_at(equator_ + data_); }
  void restart_after_oversize() { restart_at(0); }

 private:
  /// Keys are compared where they lie, so one that would wrap around starts over at byte 0.
  std::int64_t gap_before(std::int64_t key_size) const {
    const std::int64_t to_ring_end = capacity_ - equator_ - data_;
    if (to_ring_end > 0 && key_size > to_ring_end) [[unlikely]] {
      return to_ring_end;
    }
    return 0;
  }

  void restart_at(std::int64_t position) {
    equator_ = position % capacity_;
    records_ = 0;
    data_ = 0;
  }

  std::int64_t capacity_;
  std::int64_t soft_limit_;
  std::int64_t equator_ = 0;
  std::int64_t records_ = 0;
  std::int64_t data_ = 0;
};

}  // namespace mrscope
