// A trace may come from anyone. Whatever a viewer uses as an index is checked here, once.
#pragma once

#include "core/trace/trace.hpp"

namespace mrscope {

inline void require(bool holds) {
  if (!holds) {
    throw Undecodable();
  }
}

inline bool is_index(std::int64_t index, std::int64_t size) { return index >= 0 && index < size; }

/// Throws Undecodable unless the events describe one run.
void check_consistency(const Trace& trace);

}  // namespace mrscope
