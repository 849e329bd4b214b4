// Hadoop's counters as of this step, each with what it counts and how it came to its value.
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/counters_at.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {
namespace {

struct Cells {
  /// `digits` is the width of the longest number, which is never cut short.
  Cells(Rect row, float digits) {
    const float unit = row.w / 1220;
    name = row.take_left(215 * unit);
    value = row.take_left(std::max(115 * unit, digits + 2), 14);
    bar = row.take_left(50 * unit, 6);
    end = row.take_left(std::max(92 * unit, digits * 0.85F), 22);
    meaning = row.take_left(330 * unit, kGap);
    arithmetic = row;
  }

  Rect name;
  Rect value;
  Rect bar;
  Rect end;
  Rect meaning;
  Rect arithmetic;
};

void draw_arithmetic(Canvas& ui, Rect cell, std::string_view arithmetic) {
  constexpr float kTwoLines = 32;
  if (cell.h >= kTwoLines && ui.width(arithmetic, ui.label()) > cell.w) {
    ui.paragraph(cell.centered(cell.w, kTwoLines), arithmetic, ui.label());
  } else {
    ui.text(cell, arithmetic, ui.label());
  }
}

class CountersView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    const Words& words = scene.words;
    ui.fill(area, scene.theme.card, kRounding);
    area = area.inset(14, 8);
    const CounterSheet& sheet = scene.session.counters();
    catch_up(scene, sheet);
    const Ink figure = ui.code().bold().sized(15).right();
    const float digits = ui.width(format_count(largest_), figure);
    const Cells heads(area.take_top(26), digits);
    ui.text(heads.name, words("counters.name"), ui.muted());
    ui.text(heads.value, words("counters.now"), ui.muted().right());
    ui.text(heads.end, words("counters.at_end"), ui.muted().right());
    ui.text(heads.meaning, words("counters.meaning"), ui.muted());
    ui.text(heads.arithmetic, words("counters.arithmetic"), ui.muted());

    const std::int64_t rows = std::ssize(hadoops_) + std::ssize(at_end_.own());
    const float height = std::clamp((area.h / static_cast<float>(rows)) - 0.01F, 26.0F, 44.0F);
    scrolling_rows(ui, area, height, rows, first_row_, [&](std::int64_t index, Rect row) {
      const bool is_hadoops = index < std::ssize(hadoops_);
      const std::string_view name =
          is_hadoops ? hadoops_[index].name
                     : std::next(at_end_.own().begin(), index - std::ssize(hadoops_))->first;
      const std::int64_t now = sheet.total().find(name).value_or(0);
      const std::int64_t added = now - before_.find(name).value_or(0);
      ui.fill({row.x, row.y, row.w, 1}, scene.theme.raised);
      if (added != 0) {
        ui.fill(row.inset(-6, 2), scene.theme.raised, 5);
      }
      ui.landmark("counter", row.inset(-6, 2), name);
      Cells cells(row, digits);
      ui.text(cells.name, is_hadoops ? words(fmt::format("counter.{}", name)) : printable(name),
              ui.label().bold().sized(13.5F));
      cells.value.take_right(ui.text(cells.value, format_count(now), figure), 6);
      if (const std::string step = "+" + format_count(added);
          added > 0 && ui.width(step, ui.muted()) < cells.value.w) {
        ui.text(cells.value, step, ui.muted().in(scene.theme.text).right());
      }
      const Rect track = cells.bar.centered(cells.bar.w, 5);
      ui.fill(track, scene.theme.border, 2);
      ui.fill({track.x, track.y,
               track.w * std::min(1.0F, share(now, at_end_.find(name).value_or(0))), track.h},
              scene.theme.accent, 2);
      ui.text(cells.end, format_count(at_end_.find(name).value_or(0)),
              ui.code().sized(12).in(scene.theme.muted).right());
      const char* const other = scene.trace.has_records() ? "counts.own" : "origin.counted";
      ui.text(cells.meaning, words(is_hadoops ? fmt::format("counts.{}", name) : other),
              ui.label().in(scene.theme.muted));
      if (is_hadoops) {
        draw_arithmetic(ui, cells.arithmetic, arithmetic_[index]);
      }
      if (ui.pointer(cells.name).hovered) {
        ui.tooltip(printable(name));
      }
    });
    if (scene.replay.job().origin == event::Origin::kSimulation) {
      area.take_top(height * static_cast<float>(rows), kGap);
      ui.paragraph(area, words("origin.few_counters"), ui.label().in(scene.theme.muted));
    }
  }

 private:
  void catch_up(const Scene& scene, const CounterSheet& sheet) {
    if (const std::tuple now(scene.session.run(), scene.moment, &scene.words);
        std::exchange(shown_, now) == now) {
      return;
    }
    at_end_ = event::counters_of(scene.trace.end().counters);
    before_ = scene.moment.time || scene.moment.step == 0
                  ? sheet.total()
                  : counters_at(scene.replay, {scene.moment.step - 1});
    hadoops_ = reported_counters(scene.replay.job().reducers);
    if (scene.replay.job().origin == event::Origin::kSimulation) {
      std::erase_if(hadoops_, [](const CounterInfo& info) {
        return !std::ranges::contains(kSimulatedCounters, info.counter);
      });
    }
    largest_ = 0;
    for (const auto& [name, value] : scene.trace.end().counters) {
      largest_ = std::max(largest_, value);
    }
    arithmetic_.clear();
    for (const CounterInfo& info : hadoops_) {
      arithmetic_.push_back(sheet.arithmetic(info.counter, scene.words));
    }
  }

  std::tuple<std::shared_ptr<const Run>, Moment, const Words*> shown_;
  std::vector<CounterInfo> hadoops_;
  std::int64_t largest_ = 0;
  Counters at_end_;
  Counters before_;
  std::vector<std::string> arithmetic_;
  std::int64_t first_row_ = 0;
};

}  // namespace

std::unique_ptr<View> make_counters_view() { return std::make_unique<CountersView>(); }

}  // namespace mrscope::gui
