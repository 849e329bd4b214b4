#pragma once

#include "core/trace/call_block.hpp"

namespace mrscope {

constexpr std::int64_t kCallsInBlock = 4096;
// Keeps what a block unpacks to in proportion to its size.
constexpr std::size_t kMostShared = 256;

/// One call, as call_block.hpp lays it out.
struct StoredCall {
  /// Throws Undecodable for what no writer wrote.
  static StoredCall take(Decoder& decoder) {
    constexpr std::int64_t kAnyAmount = std::int64_t{1} << 48;
    return {decoder.take_up_to(kAnyAmount), decoder.take_up_to(kAnyAmount),
            decoder.take_up_to(kAnyAmount), decoder.take_up_to(kMostShared), decoder.take<Bytes>()};
  }

  std::int64_t values = 0;
  std::int64_t outputs = 0;
  std::int64_t ticks = 0;
  std::int64_t shared = 0;
  Bytes rest;
};

}  // namespace mrscope
