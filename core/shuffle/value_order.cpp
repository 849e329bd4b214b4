#include "core/shuffle/value_order.hpp"

namespace mrscope {

ReorderedValues::ReorderedValues(RunSource& source, const KeyOrder& order, std::int64_t seed)
    : source_(source),
      order_(order),
      shuffles_(seed != 1),
      random_(seed),
      has_ahead_(source.next(ahead_)) {}

void ReorderedValues::hold_next_key() {
  const std::string key(ahead_.key);
  bytes_.clear();
  do {
    held_.insert(held_.end(), ahead_.copies,
                 {bytes_.size(), ahead_.key.size(), ahead_.value.size()});
    bytes_.append(ahead_.key);
    bytes_.append(ahead_.value);
    has_ahead_ = source_.next(ahead_);
  } while (has_ahead_ && (order_ ? order_(key, ahead_.key) == 0 : key == ahead_.key));
  if (shuffles_) {
    std::ranges::shuffle(held_, random_);
  }
}

bool ReorderedValues::next(Run& run) {
  if (held_.empty() && has_ahead_) {
    hold_next_key();
  }
  if (held_.empty()) {
    return false;
  }
  const Held record = held_.back();
  held_.pop_back();
  run = {bytes_.view().substr(record.start, record.key_size),
         bytes_.view().substr(record.start + record.key_size, record.value_size)};
  return true;
}

}  // namespace mrscope
