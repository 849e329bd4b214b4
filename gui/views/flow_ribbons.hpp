#pragma once

#include "gui/views/flow_lanes.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// The two ends of a ribbon.
using RibbonEnds = std::pair<Point, Point>;

/// The shuffle: a ribbon from each row of maps to each row of reducers, as thick as its records.
/// Returns the ends of the one that this step's fetch travels on, if that is in sight.
std::optional<RibbonEnds> draw_ribbons(Scene& scene, Rect column, std::span<const FlowRow> maps,
                                       std::span<const FlowRow> reducers, const Lineage* lit);

}  // namespace mrscope::gui
