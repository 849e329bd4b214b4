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

/// How uneven the partitions are: the records of each reducer, beside the mean and the most.
struct Loads {
  explicit Loads(const Replay& replay);

  std::vector<std::int64_t> records;
  std::int64_t most = 0;
  float mean = 0;
};

/// Where an open card's records go.
Rect card_body(const Scene& scene, Rect card);

/// Titles over the columns.
void draw_column_heads(Scene& scene, const FlowColumns& columns, float y);

void draw_map_cards(Scene& scene, const FlowColumns& columns, const FlowRow& row);
void draw_reducer_cards(Scene& scene, const FlowColumns& columns, const FlowRow& row,
                        const Loads& loads);

}  // namespace mrscope::gui
