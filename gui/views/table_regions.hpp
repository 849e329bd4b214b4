#pragma once

#include "core/replay/table_rows.hpp"
#include "core/replay/table_state.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// The regions along the key range, under the log or the reducers' HFiles. `before` is the table
/// one step earlier, which is where the current step's motion starts.
void draw_regions(Scene& scene, Rect area, const TableState& now, const TableState& before,
                  std::int64_t steps_done, std::span<const TableRow> rows);

}  // namespace mrscope::gui
