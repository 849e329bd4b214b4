#include "core/shuffle/sort_buffer.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kLookAhead = 16;

}  // namespace

void SortBuffer::add(std::span<const Record> records) {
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

void SortBuffer::sort(const Partitioner& partitioner, const KeyOrder& order) {
  sort_keys(keys_, partitioner, order, sorted_keys_);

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

void SortBuffer::clear() {
  keys_.clear();
  record_keys_.clear();
  record_values_.clear();
  long_values_.clear();
}

inline Bytes SortBuffer::bytes_of(const Value& value) const {
  return {value.size <= sizeof value.place ? reinterpret_cast<const char*>(&value.place)
                                           : long_values_.data() + value.place,
          value.size};
}

bool SortBuffer::Partition::next(Run& run) {
  if (keys_.empty()) {
    return false;
  }
  if (keys_.size() > 2 * kLookAhead) {
    buffer_.keys_.prefetch_start(keys_[2 * kLookAhead].id());
    buffer_.keys_.prefetch_key(keys_[kLookAhead].id());
    __builtin_prefetch(&buffer_.value_ends_[keys_[kLookAhead].id()]);
  }
  const std::uint32_t id = keys_.front().id();
  const std::uint32_t left = buffer_.value_ends_[id] - buffer_.values_read_;
  const std::uint32_t count = std::min<std::uint32_t>(left, kLongestRun);
  const Value* const values = &buffer_.sorted_values_[buffer_.values_read_];
  for (std::uint32_t at = 0; at < count; ++at) {
    buffer_.run_[at] = buffer_.bytes_of(values[at]);
  }
  run = {buffer_.keys_.key(id), {buffer_.run_.data(), count}};
  buffer_.values_read_ += count;
  keys_ = keys_.subspan(count == left ? 1 : 0);
  return true;
}

}  // namespace mrscope
