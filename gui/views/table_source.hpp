// The strip above the regions, where what they get comes from: the log, or the reducers' HFiles.
#pragma once

#include "core/replay/table_state.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// `current` is null unless the story is at a step of the table. Both return where that step's
/// Put or file sets out from.
Rect draw_log(Scene& scene, Rect strip, const TableState& now, const event::TableStep* current);
Rect draw_waiting_files(Scene& scene, Rect strip, std::span<const event::TableStep> to_come,
                        const event::TableStep* current);

}  // namespace mrscope::gui
