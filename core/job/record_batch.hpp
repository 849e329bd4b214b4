#pragma once

#include <array>

#include "core/job/records.hpp"
#include "core/job/types.hpp"

namespace mrscope {

/// Gathers emitted records and hands them on some dozens at a time, so that emit() is a few
/// inlined stores and the sort buffer can look ahead.
class RecordBatch {
 public:
  static constexpr std::size_t kRecords = 128;

  explicit RecordBatch(RecordSink& sink) : sink_(sink) {}

  template <class Key, class Value>
  [[gnu::always_inline]] void add(const Key& key, const Value& value) {
    const std::size_t needed = room_for(key) + room_for(value);
    if (needed > copies_.capacity() - copies_.size()) [[unlikely]] {
      flush();  // growing would move the copies that earlier records point to
      copies_.room_for(std::max(needed, kCopyBytes));
    }
    Record& record = records_[count_];
    record.key = keep(key);
    record.value = keep(value);
    if (++count_ == kRecords) [[unlikely]] {
      flush();
    }
  }

  void flush() {
    if (count_ > 0) {
      flushed_ += static_cast<std::int64_t>(count_);
      sink_.write({records_.data(), std::exchange(count_, 0)});
      copies_.clear();
    }
  }

  /// How many records were ever added.
  std::int64_t total() const { return flushed_ + static_cast<std::int64_t>(count_); }

  /// Promises that `bytes`, a part of a Buffer, stays as it is until the next flush. Text that
  /// points into it is then passed on without a copy.
  void borrow_from(Bytes bytes) {
    lender_ = reinterpret_cast<std::uintptr_t>(bytes.data());
    lender_size_ = bytes.size();
  }

  /// A copy of `text` that lasts until the next one is made. Its parts are passed on with no copy.
  Text hold(Text text) {
    if (text.size() > held_.capacity() - held_.size()) [[unlikely]] {
      flush();
      held_.clear();
      held_.room_for(std::max(text.size(), kCopyBytes));
    }
    held_.append(text);
    return held_.view().substr(held_.size() - text.size());
  }

 private:
  static constexpr std::size_t kCopyBytes = 8 * kKiB;

  template <class T>
  bool is_borrowed(const T& item) const {
    if constexpr (std::is_same_v<T, Text>) {
      const auto address = reinterpret_cast<std::uintptr_t>(item.data());
      return address - lender_ < lender_size_ ||
             address - reinterpret_cast<std::uintptr_t>(held_.data()) < held_.size();
    }
    return false;
  }

  template <class T>
  std::size_t room_for(const T& item) const {
    return is_borrowed(item) ? 0 : Writable<T>::size(item);
  }

  template <class T>
  Bytes keep(const T& item) {
    if constexpr (std::is_same_v<T, Text>) {
      if (is_borrowed(item)) {
        return item;
      }
    }
    char* const start = copies_.end();
    char* const end = Writable<T>::write(item, start);
    copies_.set_end(end);
    return {start, end};
  }

  RecordSink& sink_;
  std::array<Record, kRecords> records_;
  std::size_t count_ = 0;
  std::int64_t flushed_ = 0;
  Buffer<char> copies_;
  Buffer<char> held_;
  std::uintptr_t lender_ = 0;
  std::size_t lender_size_ = 0;
};

}  // namespace mrscope
