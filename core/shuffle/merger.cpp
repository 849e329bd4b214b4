#include "core/shuffle/merger.hpp"

namespace mrscope {

Merger::Merger(std::vector<std::unique_ptr<RunSource>> sources, const KeyOrder& order)
    : sources_(std::move(sources)), order_(order), runs_(sources_.size()) {
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    if (Cursor cursor{0, source}; advance(cursor)) {
      heap_.push_back(cursor);
    }
  }
  for (std::size_t at = heap_.size() / 2; at > 0; --at) {
    sift_down(at - 1);
  }
}

bool Merger::next(Run& run) {
  // Only now may the last run's source move on: that run pointed into its buffer.
  if (top_was_handed_out_) {
    if (!advance(heap_.front())) {
      heap_.front() = heap_.back();
      heap_.pop_back();
    }
    sift_down(0);
  }
  top_was_handed_out_ = !heap_.empty();
  if (top_was_handed_out_) {
    run = runs_[heap_.front().source];
  }
  return top_was_handed_out_;
}

inline bool Merger::advance(Cursor& cursor) {
  Run& run = runs_[cursor.source];
  if (!sources_[cursor.source]->next(run)) {
    sources_[cursor.source].reset();
    return false;
  }
  cursor.prefix = order_ ? 0 : padded_prefix(run.key.data(), run.key.size());
  return true;
}

inline bool Merger::comes_before(const Cursor& a, const Cursor& b) const {
  if (a.prefix != b.prefix) {
    return a.prefix < b.prefix;
  }
  const Bytes key_a = runs_[a.source].key;
  const Bytes key_b = runs_[b.source].key;
  const int by_key = order_ ? order_(key_a, key_b) : key_a.compare(key_b);
  return by_key != 0 ? by_key < 0 : a.source < b.source;
}

inline void Merger::sift_down(std::size_t at) {
  for (std::size_t child = (2 * at) + 1; child < heap_.size(); at = child, child = (2 * at) + 1) {
    if (child + 1 < heap_.size()) {
      child += static_cast<std::size_t>(comes_before(heap_[child + 1], heap_[child]));
    }
    if (!comes_before(heap_[child], heap_[at])) {
      return;
    }
    std::swap(heap_[at], heap_[child]);
  }
}

}  // namespace mrscope
