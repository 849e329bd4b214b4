#include "gui/panels/narration_panel.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/external/load_job.hpp"
#include "core/replay/narration.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope::gui {
namespace {

std::array<Counter, 4> counters_for(Stage stage, event::Origin origin) {
  using enum Counter;
  if (origin == event::Origin::kSimulation) {
    return {kMapOutputMaterializedBytes, kReduceShuffleBytes, kShuffledMaps, kMergedMapOutputs};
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
    const std::int64_t count = total[shown[index]];
    const std::string figure = count < 1'000'000 ? format_count(count)
                               : count < 1'000'000'000
                                   ? fmt::format("{:.1f}M", static_cast<double>(count) / 1e6)
                                   : fmt::format("{:.1f}G", static_cast<double>(count) / 1e9);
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
    const auto [way, reason] = summarise(scene.replay, *lineage, scene.words);
    area.take_top(
        std::min(area.h - 14, ui.paragraph(Rect(area).take_top(32), way, ui.label().bold())), 2);
    ui.paragraph(area, reason, ui.muted());
  } else {
    ui.paragraph(area, scene.words("lineage.working", {{"key", in_quotes(*scene.session.key())}}),
                 ui.label().in(scene.theme.muted));
  }
}

void draw_progress(Scene& scene, Rect bar, Progress progress) {
  for (const auto& [stage, done] :
       {std::pair("stage.map", progress.map), std::pair("stage.reduce", progress.reduce)}) {
    Rect part = bar.take_left(std::min(bar.w, 380.0F), 24);
    scene.ui.text(part.take_left(100), fmt::format("{} {:.0f}%", scene.words(stage), 100 * done),
                  scene.ui.label());
    const Rect track = part.centered(part.w, 6);
    scene.ui.fill(track, scene.theme.border, 3);
    scene.ui.fill({track.x, track.y, track.w * done, track.h}, scene.theme.accent, 3);
  }
}

}  // namespace

void draw_narration(Scene& scene, Rect area, const Act& act) {
  Canvas& ui = scene.ui;
  const bool has_key = scene.session.key().has_value();
  const Rect side = area.take_right(has_key ? 500 : 400, kGap);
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

void draw_status(Scene& scene, Rect& area, const std::string& news, const Act& act) {
  Canvas& ui = scene.ui;
  const std::optional<Progress> progress = scene.session.progress();
  const std::string& error = scene.session.error;
  if (!progress && error.empty() && news.empty()) {
    return;
  }
  const bool is_error = !progress && !error.empty();
  const std::string text = printable(is_error ? error : news);
  Rect bar = area.take_top(ui.width(text, ui.label()) > area.w - 340 ? 50 : 38, 8);
  ui.fill(bar, scene.theme.card, kRounding);
  ui.outline(bar, is_error ? scene.theme.error : scene.theme.accent, kRounding, 1.2F);
  bar = bar.inset(12, 0);
  if (button(ui, bar.take_right(84, 8).centered(84, 26),
             scene.words(progress ? "status.cancel" : "status.dismiss"))) {
    act(Action::kDismiss);
  }
  if (progress) {
    ui.text(bar.take_left(130), scene.words("status.running"), ui.label().bold());
    draw_progress(scene, bar, *progress);
    return;
  }
  const bool can_mend = is_error && scene.replay.job().origin != event::Origin::kHistory;
  if (can_mend &&
      button(ui, bar.take_right(104, 8).centered(104, 26), scene.words("status.change_input"))) {
    act(Action::kInput);
  }
  if (can_mend && is_python_job(scene.session.settings().job) &&
      button(ui, bar.take_right(90, 8).centered(90, 26), scene.words("code.edit"))) {
    act(Action::kEdit);
  }
  ui.paragraph(bar.inset(0, bar.h > 40 ? 9 : 11), text,
               ui.label().in(is_error ? scene.theme.error : scene.theme.text));
}

void draw_rounds(Scene& scene, Rect& area) {
  constexpr std::size_t kMostButtons = 12;
  const std::size_t rounds = scene.session.rounds().size();
  if (rounds == 1) {
    return;
  }
  Rect bar = area.take_top(26, 6);
  const std::size_t count = std::min(rounds, kMostButtons);
  const std::size_t first =
      std::min(scene.session.round() - std::min(scene.session.round(), count / 2), rounds - count);
  std::vector<std::string> labels;
  for (std::size_t round = first; round < first + count; ++round) {
    labels.push_back(fmt::to_string(round + 1));
  }
  bar.take_left(
      scene.ui.text(bar, scene.words("code.rounds", {{"n", static_cast<std::int64_t>(rounds)}}),
                    scene.ui.label().in(scene.theme.muted)),
      kGap);
  const auto chosen = segments(scene.ui, bar.take_left(36 * static_cast<float>(count), 14), labels,
                               scene.session.round() - first);
  scene.ui.text(bar, printable(scene.session.run()->round.title), scene.ui.label().bold());
  if (chosen) {
    scene.later.emplace_back(
        [&session = scene.session, round = first + *chosen] { session.show_round(round); });
  }
}

}  // namespace mrscope::gui
