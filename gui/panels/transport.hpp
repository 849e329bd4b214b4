#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

/// Play, step, speed, the stage bar to scrub on, and the two clocks.
void draw_transport(Scene& scene, Rect area);

/// The ticks for where playing pauses.
void draw_stops(Scene& scene, Rect area, int columns);

}  // namespace mrscope::gui
