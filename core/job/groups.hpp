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

  /// Some more of the group's values, or none at its end.
  std::span<const Bytes> more_values() {
    if (state_ == State::kReading) {
      has_run_ = source_.next(run_);
      if (!has_run_ || !in_group(run_.key)) {
        state_ = State::kAtEnd;
      }
    }
    if (state_ == State::kAtEnd) {
      return {};
    }
    state_ = State::kReading;
    values_ += std::ssize(run_.values);
    if (watch_) [[unlikely]] {
      for (const Bytes value : run_.values) {
        watch_({run_.key, value});
      }
    }
    return run_.values;
  }

  /// Moves to the end of the group, and returns how many values it had.
  std::int64_t skip_values() {
    while (!more_values().empty()) {
    }
    return values_;
  }

 private:
  enum class State : std::uint8_t { kAtFirstRun, kReading, kAtEnd };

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
    T operator*() const { return Writable<T>::read(values_->left_.front()); }
    Iterator& operator++() {
      values_->left_ = values_->left_.subspan(1);
      if (values_->left_.empty()) {
        values_->left_ = values_->groups_.more_values();
      }
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return values_->left_.empty(); }

   private:
    Values* values_;
  };

  explicit Values(Groups& groups) : groups_(groups), left_(groups.more_values()) {}

  Iterator begin() { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }
  /// A call has at least one value.
  T front() { return *begin(); }

 private:
  Groups& groups_;
  std::span<const Bytes> left_;
};

}  // namespace mrscope
