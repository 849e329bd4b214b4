// A trace may come from anyone. Whatever a viewer uses as an index, adds up or takes for granted is
// checked here, once, so that nothing can go wrong after a trace has opened.
#pragma once

#include "core/trace/trace.hpp"

namespace mrscope {

inline void require(bool holds) {
  if (!holds) {
    throw Undecodable();
  }
}

inline bool is_index(std::int64_t index, std::int64_t size) { return index >= 0 && index < size; }

/// Thrown for numbers or times so large that sums of them could overflow.
struct TooLarge : std::exception {};

/// Adds up the sizes of numbers, and throws TooLarge once they pass 2^60.
class Tally {
 public:
  void add(std::int64_t number) {
    if (number > left_ || number < -left_) {
      throw TooLarge();
    }
    left_ -= std::abs(number);
  }

 private:
  std::int64_t left_ = std::int64_t{1} << 60;
};

/// Throws Undecodable unless the events describe one run.
void check_consistency(const Trace& trace);
/// The same for a block of reduce calls. `tally` is for all blocks together. Returns a label that
/// says what comes before the reducer's next block.
CallBlockLabel check_calls(CallBlockLabel label, Bytes body, Tally& tally);

}  // namespace mrscope
