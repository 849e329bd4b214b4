// A pinned run beside the current one, and a sweep over one setting.
#include "core/base/numbers.hpp"
#include "core/replay/cluster_narration.hpp"
#include "core/replay/comparison.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {
namespace {

std::string amount(std::int64_t number, Comparison::Unit unit) {
  using enum Comparison::Unit;
  return unit == kTime    ? format_duration(number)
         : unit == kBytes ? format_size(number)
                          : format_short_count(number, 10'000'000'000);
}

std::string change(const Comparison::Figure& figure) {
  const std::int64_t difference = figure.current - figure.pinned;
  const std::string_view sign = difference < 0 ? "−" : "+";
  if (difference == 0) {
    return "=";
  }
  const double percent = 100.0 * share(std::abs(difference), figure.pinned);
  return figure.pinned == 0 || percent < 1
             ? fmt::format("{}{}", sign, amount(std::abs(difference), figure.unit))
         : percent >= 200 ? fmt::format("×{:.1f}", share(figure.current, figure.pinned))
                          : fmt::format("{}{:.0f}%", sign, percent);
}

/// A label, then the pinned and the current value. Rows that differ stand out.
void draw_pair(Scene& scene, Rect row, std::string_view label, std::string_view pinned,
               std::string_view current, std::string_view difference) {
  Canvas& ui = scene.ui;
  const bool differs = pinned != current;
  const Ink ink = ui.label().sized(12.5F).in(differs ? scene.theme.text : scene.theme.muted);
  const float width = std::min(row.w * (difference.empty() ? 0.36F : 0.21F), 130.0F);
  if (!difference.empty()) {
    ui.text(row.take_right(56), difference,
            ink.bold().in(differs ? scene.theme.accent : scene.theme.muted).right());
  }
  ui.text(
      row.take_right(width, 6), current,
      (differs ? ink.bold().in(difference.empty() ? scene.theme.accent : scene.theme.text) : ink)
          .right());
  row.take_right(ui.text(Rect(row).take_right(width), pinned, ink.right()), 6);
  ui.text(row, label, ink);
}

/// Returns the room that is left below the rows.
Rect draw_figures(Scene& scene, Rect card, std::string_view title,
                  std::span<const Comparison::Figure> figures, std::int64_t& first) {
  Rect area = panel(scene.ui, card, scene.words(title));
  Rect head = card.inset(14, 8).take_top(26);
  const float width = std::min(head.w * 0.21F, 130.0F);
  head.take_right(56);
  scene.ui.text(head.take_right(width, 6), scene.words("comparing.current"),
                scene.ui.muted().right());
  scene.ui.text(head.take_right(width), scene.words("comparing.pinned"), scene.ui.muted().right());
  const float height = std::clamp((area.h / static_cast<float>(figures.size())) - 0.01F, 19.0F,
                                  figures.size() > 2 ? 34.0F : 22.0F);
  scrolling_rows(scene.ui, area, height, std::ssize(figures), first,
                 [&](std::int64_t index, Rect row) {
                   const Comparison::Figure& figure = figures[index];
                   draw_pair(scene, row, figure.label, amount(figure.pinned, figure.unit),
                             amount(figure.current, figure.unit), change(figure));
                 });
  area.take_top(height * static_cast<float>(figures.size()), 4);
  return area;
}

void draw_sweep(Scene& scene, Rect card) {
  Canvas& ui = scene.ui;
  const std::optional<Sweep>& sweep = scene.session.sweep;
  Rect area = panel(ui, card, scene.words("sweep.title"),
                    scene.session.is_sweeping() ? scene.words("sweep.running")
                                                : origin_text(scene.trace, scene.words));
  const std::array<std::string_view, 3> sweepable{"mappers", "reducers",
                                                  scene.trace.has_nodes() ? "nodes" : "threads"};
  std::vector<std::string> labels;
  for (const std::string_view setting : sweepable) {
    labels.push_back(scene.words(fmt::format("setting.{}", setting)));
  }
  const std::size_t chosen =
      std::ranges::find(sweepable, sweep ? sweep->setting : "") - sweepable.begin();
  if (const auto clicked = segments(ui, area.take_top(28, 8), labels, chosen)) {
    scene.session.start_sweep(std::string(sweepable[*clicked]));
  }
  if (!sweep) {
    ui.paragraph(area, scene.words(scene.trace.has_records() ? "sweep.about" : "origin.sweep"),
                 ui.label().in(scene.theme.muted));
    return;
  }
  std::vector<Bar> times;
  std::vector<Bar> bytes;
  for (const Sweep::Point& point : sweep->points) {
    times.emplace_back(fmt::to_string(point.value), point.duration, format_duration(point.duration),
                       scene.theme.accent);
    bytes.emplace_back(fmt::to_string(point.value), point.shuffle_bytes,
                       format_size(point.shuffle_bytes), scene.theme.muted);
  }
  for (const auto& [title, bars] :
       {std::pair("sweep.time", &times), std::pair("sweep.bytes", &bytes)}) {
    Rect plot = bars == &times ? area.take_top((area.h / 2) - 4, 8) : area;
    ui.text(plot.take_top(20), scene.words(title), ui.label().bold());
    if (const auto bar = bar_chart(ui, plot, *bars)) {
      scene.session.set(sweep->setting, (*bars)[*bar].label);
    }
  }
}

class CompareView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    Session& session = scene.session;
    if (scene.replay.job().origin != event::Origin::kHistory) {
      draw_sweep(scene, area.take_right(area.w * 0.3F, kGap));
    }
    if (!session.pinned) {
      pinned_ = current_ = nullptr;
      if (invitation(scene.ui, area, scene.words("comparing.invite"),
                     scene.words("comparing.invite_how"), scene.words("comparing.pin"))) {
        session.pinned = session.run();
      }
      return;
    }
    if (pinned_ != session.pinned || current_ != session.run() || words_ != &scene.words) {
      pinned_ = session.pinned;
      current_ = session.run();
      words_ = &scene.words;
      comparison_.emplace(pinned_->replay, current_->replay, scene.words);
    }
    Rect left = area.take_left(area.w * 0.45F, kGap);
    draw_settings(scene, left.take_top(left.h * 0.4F, kGap));
    draw_figures(scene, left.take_top(left.h * 0.51F, kGap), "comparing.timings",
                 comparison_->timings, first_timing_);
    draw_output(
        scene,
        draw_figures(scene, left, "comparing.output", comparison_->output_sizes, first_size_),
        area);
    draw_figures(scene, area, "comparing.counters", comparison_->counters, first_counter_);
  }

 private:
  void draw_settings(Scene& scene, Rect card) {
    const Rect area = panel(scene.ui, card, scene.words("comparing.settings"));
    Rect head = card.inset(14, 8).take_top(24);
    if (button(scene.ui, head.take_right(64, 6), scene.words("comparing.unpin"))) {
      scene.session.pinned.reset();
    }
    if (button(scene.ui, head.take_right(110), scene.words("comparing.pin"))) {
      scene.session.pinned = scene.session.run();
    }
    const auto& settings = comparison_->settings;
    scrolling_rows(scene.ui, area,
                   std::max(18.0F, (area.h / static_cast<float>(settings.size())) - 0.01F),
                   std::ssize(settings), first_setting_, [&](std::int64_t index, Rect row) {
                     draw_pair(scene, row, settings[index].label, settings[index].pinned,
                               settings[index].current, "");
                   });
  }

  /// Says whether the lines are the same. Those that are not are listed at the foot of `column`.
  void draw_output(Scene& scene, Rect verdict, Rect& column) {
    Canvas& ui = scene.ui;
    const Comparison& both = *comparison_;
    if (!pinned_->replay.trace().has_records() || !scene.trace.has_records()) {
      return;
    }
    const std::int64_t gone = std::ssize(both.only_in_pinned);
    const std::int64_t added = std::ssize(both.only_in_current);
    const bool is_known = both.has_lines || (pinned_->output_digest && current_->output_digest);
    const bool is_same =
        both.has_lines ? gone + added == 0 : pinned_->output_digest == current_->output_digest;
    ui.paragraph(verdict,
                 scene.words(!is_known ? "comparing.unknown"
                             : is_same ? "comparing.same"
                                       : "comparing.different"),
                 ui.label().bold().in(!is_known ? scene.theme.muted
                                      : is_same ? scene.theme.accent
                                                : scene.theme.warning));
    if (gone + added == 0) {
      return;
    }
    Rect lists = panel(ui, column.take_bottom(150, kGap), scene.words("comparing.lines"));
    for (const bool is_pinned : {true, false}) {
      Rect list = is_pinned ? lists.take_left(lists.w / 2, kGap) : lists;
      const std::vector<std::string>& lines =
          is_pinned ? both.only_in_pinned : both.only_in_current;
      ui.text(list.take_top(18),
              scene.words(is_pinned ? "comparing.only_pinned" : "comparing.only_current",
                          {{"n", std::ssize(lines)}}),
              ui.muted());
      scrolling_rows(ui, list, 17, std::ssize(lines), is_pinned ? first_gone_ : first_added_,
                     [&](std::int64_t index, Rect row) {
                       ui.text(row, fields_text(lines[index]), ui.code().sized(12));
                     });
    }
  }

  std::shared_ptr<const Run> pinned_;
  std::shared_ptr<const Run> current_;
  const Words* words_ = nullptr;
  std::optional<Comparison> comparison_;
  std::int64_t first_setting_ = 0;
  std::int64_t first_counter_ = 0;
  std::int64_t first_timing_ = 0;
  std::int64_t first_size_ = 0;
  std::int64_t first_gone_ = 0;
  std::int64_t first_added_ = 0;
};

}  // namespace

std::unique_ptr<View> make_compare_view() { return std::make_unique<CompareView>(); }

}  // namespace mrscope::gui
