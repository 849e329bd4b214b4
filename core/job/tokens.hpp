#pragma once

#include <bit>
#include <iterator>

#include "core/base/byte_set.hpp"
#include "core/job/types.hpp"

namespace mrscope {

/// The words of a line, to loop over. They are views into the line, and never empty.
///
/// It marks 64 bytes at a time as in a word or not, and then hops from one change to the next:
///
///   text      t o _ b e _ _ o r
///   in word   1 1 0 1 1 0 0 1 1
///   edges     1 0 1 1 0 1 0 1 0 1
class Tokens {
 public:
  /// What stands between `separators`.
  static Tokens between(const ByteSet& separators, Text line) { return {separators, line, true}; }
  /// The runs of `letters`.
  static Tokens made_of(const ByteSet& letters, Text line) { return {letters, line, false}; }

  Tokens begin() const { return ++Tokens(*this); }
  static std::default_sentinel_t end() { return {}; }
  Text operator*() const { return {line_.data() + start_, end_ - start_}; }
  bool operator==(std::default_sentinel_t /*end*/) const { return start_ == line_.size(); }
  Tokens& operator++() {
    start_ = next_edge();
    end_ = next_edge();
    return *this;
  }

 private:
  static constexpr std::size_t kWindow = ByteSet::kWindow;

  Tokens(const ByteSet& set, Text line, bool set_separates)
      : set_(&set), line_(line), flip_(set_separates ? ~std::uint64_t{0} : 0) {}

  std::size_t next_edge() {
    while (edges_ == 0) {
      if (scanned_ >= line_.size()) {
        return line_.size();
      }
      const Text rest(line_.data() + scanned_, line_.size() - scanned_);
      std::uint64_t in_word = set_->find_in(rest) ^ flip_;
      if (rest.size() < kWindow) {
        in_word &= (std::uint64_t{1} << rest.size()) - 1;
      }
      edges_ = in_word ^ (in_word << 1 | carry_);
      carry_ = in_word >> (kWindow - 1);
      scanned_ += kWindow;
    }
    const std::size_t edge = scanned_ - kWindow + std::countr_zero(edges_);
    edges_ &= edges_ - 1;
    return edge;
  }

  const ByteSet* set_;
  Text line_;
  std::uint64_t flip_;
  std::size_t scanned_ = 0;
  std::uint64_t edges_ = 0;
  std::uint64_t carry_ = 0;  // whether the last window ended inside a word
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

}  // namespace mrscope
