#pragma once

#include <chrono>
#include <cstdint>

namespace mrscope {

using Nanos = std::int64_t;

class Stopwatch {
 public:
  Nanos elapsed() const {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A reading of the cheapest clock there is, for timing millions of short things. Its unit is not
/// known: differences mean something only in proportion to a span that a Stopwatch has timed.
inline std::int64_t ticks() {
#ifdef __x86_64__
  return static_cast<std::int64_t>(__builtin_ia32_rdtsc());
#else
  return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

inline std::int64_t unix_milliseconds() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_1970).count();
}

}  // namespace mrscope
