#pragma once

#include "core/replay/rate_curve.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// A simulation's input, shuffle and output rates over time, one above the other.
class RatePlots {
 public:
  /// Nothing for a trace that is no simulation.
  static std::optional<RatePlots> of(const Trace& trace);

  /// Dragging in it moves the playhead.
  void draw(Scene& scene, Rect card) const;

 private:
  std::vector<RateCurve> curves_;
};

}  // namespace mrscope::gui
