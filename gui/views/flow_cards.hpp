// The boxes of the Flow view: their titles, and their records folded into counts.
#pragma once

#include "gui/views/flow_lanes.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

struct FlowColumns {
  FlowColumns(Rect area, bool has_reducers);

  Rect input;
  Rect map;
  Rect sort;
  Rect shuffle;
  Rect reduce;
  Rect output;
};

/// Where an open card's records go.
Rect card_body(const Scene& scene, Rect card);

/// Titles over the columns.
void draw_column_heads(Scene& scene, const FlowColumns& columns, float y);

void draw_map_cards(Scene& scene, const FlowColumns& columns, const FlowRow& row);
void draw_reducer_cards(Scene& scene, const FlowColumns& columns, const FlowRow& row);

}  // namespace mrscope::gui
