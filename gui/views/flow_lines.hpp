#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

/// Draws a map's input lines, whose words can be clicked and light up with their keys. Returns
/// where the word is that this step emits, or else the line that it reads.
Rect draw_input_lines(Scene& scene, TaskId map, Rect body);

}  // namespace mrscope::gui
