#include "gui/views/rate_plots.hpp"

#include <ranges>

#include "core/base/numbers.hpp"

namespace mrscope::gui {

std::optional<RatePlots> RatePlots::of(const Trace& trace) {
  constexpr int kColumns = 150;
  if (trace.all<event::Rate>().empty()) {
    return std::nullopt;
  }
  RatePlots plots;
  for (const auto& [name, bytes] : kRateCurves) {
    plots.curves_.emplace_back(trace.all<event::Rate>(), bytes, trace.end().end_ns, kColumns);
  }
  return plots;
}

void RatePlots::draw(Scene& scene, Rect card) const {
  Canvas& ui = scene.ui;
  const Nanos end = scene.trace.end().end_ns;
  Rect area = panel(ui, card, scene.words("nodes.rates"), scene.words("origin.simulation"));
  const Rect axis = area.take_bottom(14);
  ui.text(axis, "0", ui.muted().sized(11));
  ui.text(axis, format_duration(end / 2), ui.muted().sized(11).centered());
  ui.text(axis, format_duration(end), ui.muted().sized(11).right());
  const Rect whole = area;
  const float now = whole.x + (whole.w * share(scene.replay.cluster_time(scene.moment), end));
  for (const auto& [curve, named] : std::views::zip(curves_, kRateCurves)) {
    Rect plot = area.take_top((whole.h / 3) - 3, 3);
    const Rect label = plot.take_top(15);
    ui.text(label, scene.words(fmt::format("nodes.rate_{}", named.first)),
            ui.label().bold().sized(12));
    ui.text(label, scene.words("nodes.peak", {{"rate", format_size(std::llround(curve.peak))}}),
            ui.muted().sized(11.5F).right());
    const float width = plot.w / static_cast<float>(curve.columns.size());
    for (float x = plot.x; const double rate : curve.columns) {
      const float height = plot.h * share(rate, curve.peak);
      ui.fill({x, plot.bottom() - height, width + 0.3F, height},
              scene.theme.card.towards(scene.theme.accent, x < now ? 1 : 0.3F));
      x += width;
    }
    ui.fill({plot.x, plot.bottom(), plot.w, 1}, scene.theme.border);
    ui.fill({now - 0.5F, plot.y, 1, plot.h}, scene.theme.text);
  }
  if (ui.pointer(whole).held) {
    scene.session.playhead.seek_time(
        std::llround(static_cast<double>(end) * (ui.mouse().x - whole.x) / whole.w));
  }
}

}  // namespace mrscope::gui
