// Grouping: cutting sorted records into one reduce call for each key. Nothing is gathered in
// memory. A group simply ends where the next record's key differs.
#pragma once

#include <iterator>

#include "core/job/records.hpp"
#include "core/job/types.hpp"

namespace mrscope {

class Groups {
 public:
  /// Keys that `grouping` holds equal share a group.
  Groups(RunSource& source, const KeyOrder& grouping)
      : source_(source), grouping_(grouping), has_run_(source.next(run_)) {}

  /// Moves to the next group, past any values of this one that were not read.
  bool next() {
    skip_values();
    if (!has_run_) {
      return false;
    }
    key_.clear();
    key_.set_end(copy_padded(run_.key, key_.room_for(run_.key.size())));
    values_ = 0;
    state_ = State::kAtFirstRun;
    return true;
  }

  /// Shows each record to `watch` as it becomes a part of the current group.
  void watch(std::function<void(const Record&)> watch) { watch_ = std::move(watch); }

  /// The first key of the group.
  Bytes key() const { return key_.view(); }

  /// The group's next records, or null at its end.
  const Run* more() {
    if (state_ == State::kReading) {
      has_run_ = source_.next(run_);
      if (!has_run_ || !in_group(run_.key)) {
        state_ = State::kAtEnd;
      }
    }
    if (state_ == State::kAtEnd) {
      return nullptr;
    }
    state_ = State::kReading;
    values_ += run_.copies;
    if (watch_) [[unlikely]] {
      show_run();
    }
    return &run_;
  }

  /// Moves to the end of the group, and returns how many values it had.
  std::int64_t skip_values() {
    while (state_ != State::kAtEnd && more() != nullptr) {
    }
    return values_;
  }

 private:
  enum class State : std::uint8_t { kAtFirstRun, kReading, kAtEnd };

  [[gnu::noinline]] void show_run() const {
    for (std::int64_t copy = 0; copy < run_.copies; ++copy) {
      watch_({run_.key, run_.value});
    }
  }

  bool in_group(Bytes other) const {
    return grouping_ ? grouping_(key(), other) == 0 : equal_padded(key(), other);
  }

  RunSource& source_;
  const KeyOrder& grouping_;
  Run run_;
  bool has_run_;
  State state_ = State::kAtEnd;
  Buffer<char> key_;
  std::int64_t values_ = 0;
  std::function<void(const Record&)> watch_;
};

/// The values of one reduce call. As in Hadoop, they can be read once, and a Text among them
/// lasts only until the next is read.
template <class T>
class Values {
 public:
  class Iterator {
   public:
    explicit Iterator(Values& values) : values_(&values) {}
    T operator*() const { return values_->value_; }
    Iterator& operator++() {
      if (--values_->copies_left_ == 0) {
        values_->read_more();
      }
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return values_->copies_left_ == 0; }

   private:
    Values* values_;
  };

  explicit Values(Groups& groups) : groups_(groups) { read_more(); }

  Iterator begin() { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }
  /// A call has at least one value.
  T front() { return *begin(); }

 private:
  void read_more() {
    if (const Run* const run = groups_.more()) {
      value_ = Writable<T>::read(run->value);
      copies_left_ = run->copies;
    }
  }

  Groups& groups_;
  T value_{};
  std::int64_t copies_left_ = 0;
};

}  // namespace mrscope
