// Puts and HFiles as the Table view draws them, wherever they lie.
#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

constexpr float kItemHeight = 20;
constexpr float kItemGap = 3;

inline bool is_load(const event::TableStep& step) {
  return step.action == event::TableAction::kLoad || step.action == event::TableAction::kLoadPiece;
}

/// Places for a list's items, downwards. If they do not all fit, the oldest share the first place.
struct Stack {
  Stack(Rect area, std::size_t items)
      : area(area),
        places(static_cast<std::size_t>(
            std::max((area.h + kItemGap) / (kItemHeight + kItemGap), 1.0F))),
        hidden(items > places ? items - places + 1 : 0) {}

  Rect place(std::size_t item) const {
    const std::size_t row = item < hidden ? 0 : item - hidden + (hidden > 0 ? 1 : 0);
    return {area.x, area.y + (static_cast<float>(row) * (kItemHeight + kItemGap)), area.w,
            kItemHeight};
  }

  Rect area;
  std::size_t places;
  std::size_t hidden;
};

void draw_put(Scene& scene, Rect rect, const event::TableStep& put, float opacity = 1);
void draw_file(Scene& scene, Rect rect, const event::TableStep& file, bool is_current,
               float opacity = 1);

}  // namespace mrscope::gui
