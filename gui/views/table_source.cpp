#include "gui/views/table_source.hpp"

#include <ranges>

#include "core/base/numbers.hpp"
#include "gui/views/table_items.hpp"

namespace mrscope::gui {
namespace {

using event::TableStep;

constexpr std::size_t kPlaces = 4;

/// Returns the row for the items.
Rect draw_strip(Scene& scene, Rect strip, std::string_view title, std::string_view remark) {
  scene.ui.landmark("log", strip);
  scene.ui.fill(strip, scene.theme.background, 6);
  strip = strip.inset(8, 4);
  Rect heading = strip.take_top(20, 2);
  heading.take_left(scene.ui.text(heading, title, scene.ui.label().bold()), kGap);
  scene.ui.text(heading, remark, scene.ui.muted().right());
  return strip.take_top(kItemHeight);
}

Rect place_in(Rect row, std::size_t at) {
  const float pitch = (row.w + 4) / kPlaces;
  return {row.x + (static_cast<float>(at) * pitch), row.y, pitch - 4, row.h};
}

}  // namespace

Rect draw_log(Scene& scene, Rect strip, const TableState& now, const TableStep* current) {
  const TableState::Steps puts = now.unflushed();
  std::int64_t count = 0;
  for (const TableStep* put : puts) {
    count += put->puts;
  }
  const Rect row =
      draw_strip(scene, strip, scene.words("table.log"),
                 scene.words("table.log_remark", {{"bytes", format_size(now.written.log)},
                                                  {"puts", scene.words.count(count, "put")}}));
  const std::size_t shown = std::min(puts.size(), kPlaces);
  Rect newest;
  for (std::size_t at = 0; at < shown; ++at) {
    const TableStep& put = *puts[puts.size() - shown + at];
    newest = place_in(row, at);
    draw_put(scene, newest, put, &put == current ? eased(scene.motion, 0, 0.3F) : 1);
  }
  return newest;
}

Rect draw_waiting_files(Scene& scene, Rect strip, std::span<const TableStep> to_come,
                        const TableStep* current) {
  const Rect row =
      draw_strip(scene, strip, scene.words("table.waiting"), scene.words("table.waiting_remark"));
  const float shift = current != nullptr && is_load(*current) ? 1 - eased(scene.motion) : 0;
  std::size_t at = 0;
  for (const TableStep& file :
       to_come | std::views::filter(is_load) | std::views::take(kPlaces - (shift > 0 ? 1 : 0))) {
    if (scene.replay.has_finished(file.task, scene.moment)) {
      draw_file(scene, between(place_in(row, at), place_in(row, at + 1), shift), file, false);
    }
    ++at;
  }
  return place_in(row, 0);
}

}  // namespace mrscope::gui
