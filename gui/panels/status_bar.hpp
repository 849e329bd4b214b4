#pragma once

#include "gui/actions.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// A line above the view, if there is an error, a long run or news of an export. Takes its room
/// off `area`.
void draw_status(Scene& scene, Rect& area, const std::string& news, const Act& act);

/// A line above the view with a pipeline's rounds, if it is one. Takes its room off `area`.
void draw_rounds(Scene& scene, Rect& area);

}  // namespace mrscope::gui
