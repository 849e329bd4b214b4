#pragma once

#include "gui/actions.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

constexpr float kTopBarHeight = 48;

/// The settings, each of which runs the job again at once; the views' tabs; and the menu.
void draw_top_bar(Scene& scene, Rect area, std::string_view current_view, const Act& act);

}  // namespace mrscope::gui
