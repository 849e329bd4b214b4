#pragma once

#include "core/trace/events.hpp"

namespace mrscope {

/// What a load wrote to a table's disk, and why. The same cell may be in it several times.
struct TableBytes {
  std::int64_t log = 0;
  std::int64_t flushes = 0;
  std::int64_t compactions = 0;
  std::int64_t bulk = 0;

  void add(const event::TableStep& step) {
    using enum event::TableAction;
    log += step.action == kPut ? step.bytes : 0;
    flushes += step.action == kFlush ? step.bytes : 0;
    compactions += step.action == kCompaction ? step.bytes : 0;
    bulk += step.action == kLoad || step.action == kLoadPiece ? step.bytes : 0;
  }
  std::int64_t total() const { return log + flushes + compactions + bulk; }
};

}  // namespace mrscope
