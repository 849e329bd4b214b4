#include "gui/panels/spotlight.hpp"

#include <optional>
#include <ranges>

namespace mrscope::gui {
namespace {

Rect around_both(Rect a, Rect b) {
  const Point corner{std::min(a.x, b.x), std::min(a.y, b.y)};
  return {corner.x, corner.y, std::max(a.right(), b.right()) - corner.x,
          std::max(a.bottom(), b.bottom()) - corner.y};
}

/// Band by band between the holes' edges, so that no part is dimmed twice.
void dim_around(Canvas& ui, Rect area, std::vector<Rect> holes, Color color) {
  std::vector<float> edges{area.y, area.bottom()};
  for (const Rect& hole : holes) {
    edges.push_back(std::clamp(hole.y, area.y, area.bottom()));
    edges.push_back(std::clamp(hole.bottom(), area.y, area.bottom()));
  }
  std::ranges::sort(edges);
  std::ranges::sort(holes, {}, &Rect::x);
  for (const auto [top, bottom] : edges | std::views::pairwise) {
    float left = area.x;
    for (const Rect& hole : holes) {
      if (hole.y <= top && hole.bottom() >= bottom) {
        ui.fill({left, top, hole.x - left, bottom - top}, color);
        left = std::max(left, hole.right());
      }
    }
    ui.fill({left, top, area.right() - left, bottom - top}, color);
  }
}

}  // namespace

void draw_spotlight(Canvas& ui, Rect view, std::span<const std::string> lights, float strength,
                    float dimming) {
  std::vector<Rect> holes;
  std::vector<Rect> frames;
  for (const std::string& light : lights) {
    std::optional<Rect> all;
    for (const auto& [name, rect] : *ui.landmarks) {
      if (name == light || name.starts_with(light + ' ')) {
        all = around_both(all.value_or(rect), rect);
      }
    }
    if (all && view.contains(all->center())) {
      holes.push_back(all->inset(-3, -3));
    }
    if (all && light != "shuffle") {  // that is the open space between two frames
      frames.push_back(all->inset(-3, -3));
    }
    if (all && ui.memory.transcript != nullptr) {
      ui.memory.transcript->emplace_back("light: " + light, *all);
    }
  }
  if (!holes.empty()) {
    dim_around(ui, view.inset(-4, -4), holes, ui.theme.background.faded(dimming * strength));
  }
  for (const Rect& frame : frames) {
    ui.outline(frame, ui.theme.accent.faded(strength), 9, 2);
  }
}

}  // namespace mrscope::gui
