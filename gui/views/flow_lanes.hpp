#pragma once

#include <cstdint>
#include <vector>

#include "gui/draw/geometry.hpp"

namespace mrscope::gui {

/// A band across one side of the Flow view: one task, or several folded together.
struct FlowRow {
  std::int64_t first = 0;
  std::int64_t end = 0;
  float y = 0;
  float h = 0;

  bool holds(std::int64_t task) const { return task >= first && task < end; }
  bool is_folded() const { return end - first > 1; }
  /// Whether there is room for single records.
  bool is_open() const { return !is_folded() && h >= 66; }
  Rect in(const Rect& column) const { return {column.x, y, column.w, h}; }
};

/// How the tasks of one side share its height. Zooming in unfolds them, and then opens them.
class FlowLanes {
 public:
  /// Those in sight. However many tasks there are, these are a few dozen at most.
  std::vector<FlowRow> lay_out(std::int64_t tasks, const Rect& area);

  /// Keeps the place at height `y` where it is.
  void zoom_by(float factor, float y);
  void drag_by(float distance) { scroll_ -= distance / height(); }
  /// Fills the area with a row's tasks.
  void zoom_to(const FlowRow& row);
  void bring_into_sight(std::int64_t task);
  bool is_zoomed() const { return zoom_ > 1.001; }
  void reset() { zoom_ = 1; }

 private:
  double height() const;

  std::int64_t tasks_ = 0;
  Rect area_;
  double zoom_ = 1;
  double scroll_ = 0;  // the share of all tasks that lies above the area
};

}  // namespace mrscope::gui
