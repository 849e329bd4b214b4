#pragma once

#include "core/trace/trace.hpp"

namespace mrscope {

/// One field of all events of a type, added up.
template <class E>
std::int64_t sum_of(const Trace& trace, std::int64_t E::* field) {
  std::int64_t sum = 0;
  for (const E& event : trace.all<E>()) {
    sum += event.*field;
  }
  return sum;
}

}  // namespace mrscope
