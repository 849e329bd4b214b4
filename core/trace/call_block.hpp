// Reduce calls in the trace. A large job makes millions, so they are packed tightly, in blocks
// that a reader unpacks only when it needs one. The block's label says which calls it holds.
//
// A call is:  values   outputs   ticks   bytes shared with the last key   rest of the key
//
// Keys come sorted, so most of a key is usually shared. A call starts when the last one ended. Its
// ticks (base/clock.hpp) say what share of the block's time it took.
#pragma once

#include <vector>

#include "core/trace/chunks.hpp"
#include "core/trace/codec.hpp"
#include "core/trace/recorder.hpp"

namespace mrscope {

/// What came before a block, and how much is in it.
struct CallBlockLabel : event::Timed {
  std::int64_t first_call = 0;
  std::int64_t calls = 0;
  std::int64_t values_before = 0;
  std::int64_t outputs_before = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(first_call), MRSCOPE_FIELD(calls), MRSCOPE_FIELD(values_before),
        MRSCOPE_FIELD(outputs_before);
  }
};

class CallBlockWriter {
 public:
  /// `recorder` has a trace to write to.
  CallBlockWriter(const Recorder& recorder, TaskId task);

  /// A call has just ended. `key` points into a Buffer.
  void add(Bytes key, std::int64_t values, std::int64_t outputs);
  void flush();

 private:
  const Recorder& recorder_;
  CallBlockLabel label_;
  std::int64_t last_ticks_ = ticks();
  std::int64_t values_ = 0;
  std::int64_t outputs_ = 0;
  Buffer<char> body_;
  Buffer<char> last_key_;
};

/// An unpacked block. The calls' keys point into it.
struct CallBlock {
  CallBlock(const CallBlockLabel& label, Bytes body);

  std::vector<event::ReduceCall> calls;
  Buffer<char> keys;
};

}  // namespace mrscope
