#include "gui/panels/status_bar.hpp"

#include "core/base/text.hpp"
#include "core/external/load_job.hpp"

namespace mrscope::gui {
namespace {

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
