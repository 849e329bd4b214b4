#pragma once

#include "core/trace/cluster_events.hpp"

namespace mrscope {

/// One of a simulation's rates over time, in columns of equal width.
struct RateCurve {
  using Field = event::Number event::Rate::*;

  RateCurve(std::span<const event::Rate> rates, Field bytes, Nanos end, int count);

  /// In bytes a second.
  std::vector<double> columns;
  double peak = 0;
  Nanos last_moved = 0;
};

constexpr auto kRateCurves = std::to_array<std::pair<std::string_view, RateCurve::Field>>({
    {"input", &event::Rate::input_bytes},
    {"shuffle", &event::Rate::shuffle_bytes},
    {"output", &event::Rate::output_bytes},
});

}  // namespace mrscope
