#pragma once

#include "gui/actions.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// This step's two sentences, and beside them the selected key's way or else the counters of
/// this stage.
void draw_narration(Scene& scene, Rect area, const Act& act);

}  // namespace mrscope::gui
