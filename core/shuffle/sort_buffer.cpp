#include "core/shuffle/sort_buffer.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kLookAhead = 16;

}  // namespace

void SortBuffer::add(std::span<const Record> records) {
  if (record_keys_.empty() && !records.empty()) {
    records = count_alike(records);
  }
  keys_.add(records, record_keys_.extend(records.size()));
  Value* value = record_values_.extend(records.size());
  for (const Record& record : records) {
    value->size = static_cast<std::uint32_t>(record.value.size());
    if (value->size <= sizeof value->place) {
      std::memcpy(&value->place, record.value.data(), sizeof value->place);
    } else {
      value->place = static_cast<std::uint32_t>(long_values_.size());
      long_values_.set_end(copy_padded(record.value, long_values_.room_for(value->size)));
    }
    ++value;
  }
}

std::span<const Record> SortBuffer::count_alike(std::span<const Record> records) {
  if (keys_.size() == 0) {
    first_value_.append(records.front().value);
  }
  const auto differing =
      std::ranges::find_if_not(records, [first = first_value_.view()](const Record& record) {
        return equal_padded(record.value, first);
      });
  const std::span<const Record> alike(records.begin(), differing);
  const std::span ids(record_keys_.room_for(alike.size()), alike.size());  // only borrowed
  keys_.add(alike, ids.data());
  const std::size_t new_keys = keys_.size() - counts_.size();
  std::fill_n(counts_.extend(new_keys), new_keys, 0);
  for (std::uint32_t* const counts = counts_.data(); const std::uint32_t id : ids) {
    ++counts[id];
  }
  return {differing, records.end()};
}

void SortBuffer::sort(const Partitioner& partitioner, const KeyOrder& order) {
  sort_keys(keys_, partitioner, order, sorted_keys_);
  if (!record_keys_.empty()) {
    sort_values();
  }
}

void SortBuffer::sort_values() {
  // A counting sort: each key's count becomes where its values start, and then where they end.
  value_ends_.resize(keys_.size());
  std::ranges::fill(value_ends_, 0);
  std::uint32_t* const places = value_ends_.data();
  for (const std::uint32_t id : record_keys_) {
    ++places[id];
  }
  std::uint32_t start = 0;
  for (const SortedKey& key : sorted_keys_) {
    start += std::exchange(places[key.id()], start);
  }
  sorted_values_.resize(record_values_.size());
  Value* const sorted = sorted_values_.data();
  for (const Value* value = record_values_.data(); const std::uint32_t id : record_keys_) {
    sorted[places[id]++] = *value++;
  }
  values_read_ = 0;
}

SortBuffer::Partition SortBuffer::partition(std::int64_t index) {
  return {*this, std::ranges::equal_range(sorted_keys_, index, {}, &SortedKey::partition)};
}

std::size_t SortBuffer::memory() const {
  constexpr std::size_t kNumber = sizeof(std::uint32_t);
  return keys_.memory() + (keys_.size() * (sizeof(SortedKey) + kNumber)) +
         (record_keys_.size() * (kNumber + (2 * sizeof(Value)))) + long_values_.size();
}

void SortBuffer::clear() {
  if (keys_.size() == 0) {
    return;
  }
  keys_.clear();
  first_value_.clear();
  counts_.clear();
  record_keys_.clear();
  record_values_.clear();
  long_values_.clear();
}

inline Bytes SortBuffer::bytes_of(const Value& value) const {
  return {value.size <= sizeof value.place ? reinterpret_cast<const char*>(&value.place)
                                           : long_values_.data() + value.place,
          value.size};
}

inline std::uint32_t SortBuffer::counted_left(std::uint32_t id) const {
  return id < counts_.size() ? counts_[id] : 0;
}

inline std::uint32_t SortBuffer::stored_left(std::uint32_t id) const {
  return record_keys_.empty() ? 0 : value_ends_[id] - values_read_;
}

bool SortBuffer::Partition::next(Run& run) {
  if (keys_.empty()) {
    return false;
  }
  prefetch_ahead(buffer_.keys_, keys_);
  if (keys_.size() > kLookAhead) {
    const std::uint32_t soon = keys_[kLookAhead].id();
    __builtin_prefetch(buffer_.record_keys_.empty() ? &buffer_.counts_[soon]
                                                    : &buffer_.value_ends_[soon]);
  }
  const std::uint32_t id = keys_.front().id();
  // A key's counted values are handed out first, since they came first.
  if (buffer_.counted_left(id) > 0) {
    run = {buffer_.keys_.key(id), buffer_.first_value_.view(),
           std::exchange(buffer_.counts_[id], 0)};
  } else {
    run = {buffer_.keys_.key(id), buffer_.bytes_of(buffer_.sorted_values_[buffer_.values_read_++])};
  }
  if (buffer_.stored_left(id) == 0) {
    keys_ = keys_.subspan(1);
  }
  return true;
}

}  // namespace mrscope
