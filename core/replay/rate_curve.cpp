#include "core/replay/rate_curve.hpp"

#include <algorithm>
#include <utility>

namespace mrscope {

RateCurve::RateCurve(std::span<const event::Rate> rates, Field bytes, Nanos end, int count)
    : columns(count) {
  const double width = std::max(static_cast<double>(end), 1.0) / count;
  const auto place = [&](Nanos time) {
    return std::clamp(static_cast<double>(time) / width, 0.0, static_cast<double>(count));
  };
  for (Nanos start = 0; const event::Rate& rate : rates) {
    const double from = place(std::exchange(start, rate.end_ns));
    const double to = place(rate.end_ns);
    if (rate.*bytes <= 0 || to <= from) {
      continue;
    }
    last_moved = rate.end_ns;
    const double height = static_cast<double>(rate.*bytes) / ((to - from) * width / 1e9);
    for (auto column = static_cast<int>(from); column < to; ++column) {
      columns[column] += height * (std::min(to, column + 1.0) - std::max<double>(from, column));
    }
  }
  peak = std::ranges::max(columns);
}

}  // namespace mrscope
