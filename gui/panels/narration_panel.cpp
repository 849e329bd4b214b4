#include "gui/panels/narration_panel.hpp"

#include "core/base/numbers.hpp"
#include "core/replay/narration.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope::gui {
namespace {

std::array<Counter, 4> counters_for(Stage stage, event::Origin origin) {
  using enum Counter;
  if (origin == event::Origin::kSimulation) {
    return kSimulatedCounters;
  }
  if (stage <= Stage::kMerge) {
    return {kMapInputRecords, kMapOutputRecords, kCombineOutputRecords, kSpilledRecords};
  }
  return {kMapOutputRecords, kReduceShuffleBytes, kShuffledMaps, kReduceInputGroups};
}

void draw_counters(Scene& scene, Rect area) {
  const Counters& total = scene.session.counters().total();
  const std::array<Counter, 4> shown = counters_for(scene.step.stage, scene.replay.job().origin);
  for (std::size_t index = 0; index < shown.size(); ++index) {
    Rect cell = area;
    cell = index < 2 ? cell.take_top(area.h / 2) : cell.take_bottom(area.h / 2);
    cell = index % 2 == 0 ? cell.take_left((area.w / 2) - 8) : cell.take_right((area.w / 2) - 8);
    const std::string figure = format_short_count(total[shown[index]], 1'000'000);
    cell.take_right(scene.ui.text(cell, figure, scene.ui.label().bold().sized(14).right()), 4);
    scene.ui.text(cell,
                  scene.words(fmt::format("counter.{}",
                                          kCounters[static_cast<std::size_t>(shown[index])].name)),
                  scene.ui.muted());
  }
}

void draw_selection(Scene& scene, Rect area, const Act& act) {
  Canvas& ui = scene.ui;
  Rect buttons = area.take_right(78, 8);
  if (button(ui, buttons.take_top(27, 4), scene.words("lineage.whole"))) {
    act(Action::kWholeWay);
  }
  if (button(ui, buttons.take_top(27), scene.words("lineage.clear"))) {
    scene.session.select_key(std::nullopt);
    return;
  }
  if (const Lineage* const lineage = scene.session.lineage()) {
    auto [way, reason] = summarise(scene.replay, *lineage, scene.words);
    // Left to itself, the line may break inside the call's quotes.
    if (const std::size_t call = way.rfind("reduce(\"");
        call != std::string::npos && ui.width(way, ui.label().bold()) > area.w) {
      way.insert(call, "\n");
    }
    area.take_top(
        std::min(area.h - 14, ui.paragraph(Rect(area).take_top(32), way, ui.label().bold())), 2);
    ui.paragraph(area, reason, ui.muted());
  } else {
    ui.paragraph(area, scene.words("lineage.working", {{"key", in_quotes(*scene.session.key())}}),
                 ui.label().in(scene.theme.muted));
  }
}

}  // namespace

void draw_narration(Scene& scene, Rect area, const Act& act) {
  Canvas& ui = scene.ui;
  const bool has_key = scene.session.key().has_value();
  const bool has_long_counters = scene.replay.job().origin == event::Origin::kSimulation;
  const Rect side = area.take_right(has_key || has_long_counters ? 500 : 400, kGap);
  ui.fill(side, scene.theme.card, kRounding);
  if (has_key) {
    draw_selection(scene, side.inset(12, 8), act);
  } else {
    draw_counters(scene, side.inset(14, 12));
  }

  ui.fill(area, scene.theme.card, kRounding);
  area = area.inset(16, 6);
  const Narration told = narrate(scene.replay, scene.moment, scene.words);
  Ink headline = ui.title().sized(18.5F);
  while (headline.size > 14 && ui.width(told.headline, headline) > area.w) {
    headline.size -= 1.5F;
  }
  const Ink explanation = ui.label().sized(14.5F).in(scene.theme.muted);
  const bool is_short = ui.width(told.explanation, explanation) <= area.w;
  area.take_top(is_short ? 5 : 0);
  ui.text(area.take_top(28, is_short ? 3 : 0), told.headline, headline);
  ui.paragraph(area, told.explanation, explanation);
}

}  // namespace mrscope::gui
