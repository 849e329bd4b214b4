#include "gui/views/page.hpp"

namespace mrscope::gui {
namespace {

constexpr float kHighestPitch = 31;
constexpr float kBetween = 3.5F;

/// Returns the item that the user has dragged to, if they have.
std::optional<std::int64_t> dragged_to(Scene& scene, Rect track, std::int64_t count) {
  auto& turned = scene.ui.memory.turned_pages;
  const std::pair list(std::lround(track.x), std::lround(track.y));
  const Pointer pointer = scene.ui.pointer(track.inset(-4, 0));
  if (pointer.held) {
    turned[list] = share(scene.ui.mouse().y - track.y, track.h);
  } else if (pointer.hovered) {
    scene.ui.tooltip(scene.words("flow.page"));
  }
  const auto found = turned.find(list);
  if (found == turned.end()) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(static_cast<double>(count) * found->second);
}

}  // namespace

Rect Page::slot(std::int64_t index) const {
  const std::int64_t at = index - first;
  const auto [line, place] = std::div(at, fills_downwards ? rows : columns);
  const auto column = static_cast<float>(fills_downwards ? line : place);
  const auto row = static_cast<float>(fills_downwards ? place : line);
  const float width = (area.w + kBetween + 2) / static_cast<float>(columns);
  return {area.x + (column * width), area.y + (row * pitch), width - kBetween - 2,
          pitch - kBetween};
}

Page turn_page(Scene& scene, Rect area, const Listing& listing) {
  const auto fitting = [](float room, float size) {
    return std::max<std::int64_t>(1, static_cast<std::int64_t>((room + kBetween) / size));
  };
  const std::int64_t most_rows = fitting(area.h, kLowestPitch);
  Page page{.area = area, .fills_downwards = listing.fills_downwards};
  page.columns = std::clamp<std::int64_t>((listing.final_count + most_rows - 1) / most_rows, 1,
                                          fitting(area.w, listing.narrowest));
  page.rows = std::clamp<std::int64_t>((listing.final_count + page.columns - 1) / page.columns, 1,
                                       most_rows);
  // The same height in cards of the same size, unless they are full.
  page.pitch = std::min(std::clamp(area.h / 9, 24.0F, kHighestPitch),
                        (area.h + kBetween) / static_cast<float>(page.rows));

  const std::int64_t size = page.rows * page.columns;
  if (listing.count > size) {
    const Rect track{area.right() + 4, area.y, 2.5F, area.h};
    const std::int64_t cursor = dragged_to(scene, track, listing.count).value_or(listing.cursor);
    page.first = std::clamp<std::int64_t>(cursor, 0, listing.count - 1) / size * size;
    page.first = std::min(page.first, std::max(listing.final_count, listing.count) - size);
    const float thumb = std::max(8.0F, track.h * share(size, listing.count));
    const float place = std::min(1.0F, share(page.first, listing.count - size));
    scene.ui.fill(track, scene.theme.raised, 1);
    scene.ui.fill({track.x, track.y + ((track.h - thumb) * place), track.w, thumb},
                  scene.theme.muted, 1);
  }
  page.end = std::min(listing.count, page.first + size);
  return page;
}

}  // namespace mrscope::gui
