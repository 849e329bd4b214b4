#pragma once

#include "gui/draw/canvas.hpp"

namespace mrscope::gui {

/// Frames the landmarks that `lights` name, and dims the rest of `view`. A name without its number,
/// such as "map", is all of that kind.
void draw_spotlight(Canvas& ui, Rect view, std::span<const std::string> lights, float strength,
                    float dimming);

}  // namespace mrscope::gui
