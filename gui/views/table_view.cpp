// The table that a job loads: its regions at the left, and at the right its rows, each of which
// leads back to its input line.
#include <ranges>

#include "core/base/text.hpp"
#include "core/engine/remarks.hpp"
#include "core/jobs/built_in.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/table_rows.hpp"
#include "gui/views/chip.hpp"
#include "gui/views/lit_lineage.hpp"
#include "gui/views/table_regions.hpp"

namespace mrscope::gui {
namespace {

constexpr float kRowHeight = 23;

class TableView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    if (table_of(scene.trace) == nullptr) {
      draw_no_table(scene, area);
      return;
    }
    catch_up(scene);
    Rect right = area.take_right(area.w * 0.37F, kGap);
    draw_regions(scene, area, *now_, *before_, steps_done_, rows_);
    const Rect chosen = right.take_bottom(std::min(right.h * 0.42F, 230.0F), kGap);
    scene.ui.landmark("row", chosen);
    scene.ui.landmark("rows", right);
    draw_chosen_row(scene, chosen);
    draw_lists(scene, right);
  }

 private:
  enum Tab : std::uint8_t { kRows, kRejected, kCollisions };

  static void draw_no_table(Scene& scene, Rect area) {
    Canvas& ui = scene.ui;
    ui.fill(area, scene.theme.card, kRounding);
    area = area.centered(420, 190);
    ui.text(area.take_top(30), scene.words("table.none"), ui.title().centered());
    ui.text(area.take_top(24, 8), scene.words("table.none_why"), ui.muted().centered());
    for (const Job& job : built_in_jobs()) {
      if (job.table && button(ui, area.take_top(32, 8).centered(220, 32), job.name)) {
        scene.session.choose_job(job.name);
      }
    }
  }

  /// Works out again only what a new run or a new step has changed.
  void catch_up(Scene& scene) {
    if (run_ != scene.session.run()) {
      *this = TableView();
      run_ = scene.session.run();
      rows_ = table_rows(scene.replay);
      rejected_ = rejected_lines(scene.replay);
      collisions_ = collisions(scene.replay);
      counters_ = event::counters_of(scene.trace.end().counters);
    }
    const std::int64_t done = table_steps_done(scene.replay, scene.moment);
    if (std::exchange(steps_done_, done) == done) {
      return;
    }
    now_.emplace(scene.trace, done);
    before_.emplace(scene.trace, done - 1);
    const auto arrived = std::ranges::find(rows_, done, &TableRow::arrives_after);
    if (arrived != rows_.end() && !scene.session.key()) {
      row_ = arrived->put->key;
      wanted_in_sight_ = arrived - rows_.begin();
    }
  }

  void draw_lists(Scene& scene, Rect area) {
    Canvas& ui = scene.ui;
    const Words& words = scene.words;
    ui.fill(area, scene.theme.card, kRounding);
    area = area.inset(12, 9);
    const std::array tabs{
        words.count(counters_[Counter::kReduceOutputRecords], "row"),
        words("table.rejected", {{"n", counters_.find(kRejectedCounter).value_or(0)}}),
        words("table.collisions", {{"n", counters_.find(kCollisionCounter).value_or(0)}})};
    tab_ = static_cast<Tab>(segments(ui, area.take_top(28, 6), tabs, tab_).value_or(tab_));
    if (tab_ == kRejected) {
      draw_rejected(scene, area);
    } else if (tab_ == kCollisions) {
      draw_collisions(scene, area);
    } else if (scene.replay.job().detailed) {
      draw_rows(scene, area);
    } else {
      draw_calls(scene, area);
    }
  }

  void draw_rows(Scene& scene, Rect area) {
    if (const auto wanted = std::exchange(wanted_in_sight_, std::nullopt)) {
      const auto in_sight =
          std::max<std::int64_t>(static_cast<std::int64_t>(area.h / kRowHeight), 1);
      first_[kRows] = std::clamp(first_[kRows], *wanted - in_sight + 1, *wanted);
    }
    const std::vector<float> widths = column_widths();
    scrolling_rows(
        scene.ui, area, kRowHeight, std::ssize(rows_), first_[kRows],
        [&](std::int64_t at, Rect rect) {
          const event::Record& put = *rows_[at].put;
          const bool has_call = put.at >= 0 && put.at < scene.trace.call_count(put.task.index);
          const std::string key(has_call ? scene.trace.call(put.task.index, put.at).key : put.key);
          const bool has_arrived = rows_[at].arrives_after <= steps_done_;
          // A second row of the selected key takes the selection over, where a chip would let go of
          // it.
          const bool changes_row =
              scene.ui.pointer(rect).clicked && std::exchange(row_, put.key) != put.key;
          draw_chip(scene, rect.take_left(rect.w * 0.52F, 8).inset(0, 1.5F),
                    {visible_key(put.key), fmt::format("p{}", put.task.index), key,
                     has_arrived ? put.task.index : Chip::kNoPartition, put.task.index});
          draw_values(scene, rect, put, widths, has_arrived ? scene.theme.text : scene.theme.muted);
          select_on_click(scene, rect, key);
          if (changes_row) {
            scene.select_key(key);
          }
        });
  }

  /// Of each column, in letters: what the first rows need, and a gap.
  std::vector<float> column_widths() const {
    constexpr std::size_t kLookedAt = 24;
    std::vector<float> widths;
    for (const TableRow& row : rows_ | std::views::take(kLookedAt)) {
      const auto cells = cells_of(*row.put);
      widths.resize(std::max(widths.size(), cells.size()));
      for (std::size_t at = 0; at < cells.size(); ++at) {
        widths[at] =
            std::max(widths[at], std::min(static_cast<float>(cells[at].second.size()), 16.0F) + 1);
      }
    }
    return widths;
  }

  static void draw_values(Scene& scene, Rect rect, const event::Record& put,
                          std::span<const float> widths, Color color) {
    const float letter = share(rect.w, std::ranges::fold_left(widths, 0.0F, std::plus()));
    const auto cells = cells_of(put);
    for (const auto& [width, named] : std::views::zip(widths, cells)) {
      const auto& [column, value] = named;
      const Rect cell = rect.take_left(width * letter).inset(2, 0);
      scene.ui.text(
          cell, printable(shortened(value, 40)),
          scene.ui.code().sized(std::clamp(letter / 0.62F, 10.5F, 12.0F)).in(color).right());
      if (scene.ui.pointer(cell).hovered) {
        scene.ui.tooltip(printable(column));
      }
    }
  }

  /// A large run's trace has no rows, but it has the key of every reduce call.
  void draw_calls(Scene& scene, Rect area) {
    const auto draw_call = [&](std::int64_t at, Rect rect) {
      std::int64_t reducer = 0;
      for (; reducer + 1 < scene.replay.job().reducers && at >= scene.trace.call_count(reducer);
           ++reducer) {
        at -= scene.trace.call_count(reducer);
      }
      const event::ReduceCall& call = scene.trace.call(reducer, at);
      draw_key(scene, rect, call.key, reducer, scene.words.count(call.outputs, "row"));
    };
    std::int64_t calls = 0;
    for (std::int64_t reducer = 0; reducer < scene.replay.job().reducers; ++reducer) {
      calls += scene.trace.call_count(reducer);
    }
    scrolling_rows(scene.ui, area, kRowHeight, calls, first_[kRows], draw_call);
  }

  static void draw_key(Scene& scene, Rect rect, std::string_view key, std::int64_t reducer,
                       std::string_view remark) {
    draw_chip(scene, rect.take_left(rect.w * 0.52F, 8).inset(0, 1.5F),
              {visible_key(key), fmt::format("p{}", reducer), std::string(key), reducer, reducer});
    scene.ui.text(rect, remark, scene.ui.muted());
  }

  void draw_collisions(Scene& scene, Rect area) {
    if (collisions_.empty()) {
      scene.ui.paragraph(area, scene.words("table.no_collisions"), scene.ui.muted());
    }
    scrolling_rows(scene.ui, area, kRowHeight, std::ssize(collisions_), first_[kCollisions],
                   [&](std::int64_t at, Rect rect) {
                     const Collision& collision = collisions_[at];
                     draw_key(scene, rect, collision.key, collision.reducer,
                              scene.words.count(collision.values, "line"));
                   });
  }

  void draw_rejected(Scene& scene, Rect area) {
    Canvas& ui = scene.ui;
    if (!counters_.find(kRejectedCounter)) {
      ui.paragraph(area, scene.words("table.no_rejected"), ui.muted());
    } else if (rejected_.empty()) {
      ui.text(area.take_top(20), scene.words("table.first_rejected"), ui.muted());
      for (const std::string_view note : scene.trace.end().notes) {
        if (note.contains(": rejected, ") && area.h >= 34) {
          ui.paragraph(area.take_top(34, 2), printable(note), ui.label().sized(12));
        }
      }
    }
    scrolling_rows(ui, area, 42, std::ssize(rejected_), first_[kRejected],
                   [&](std::int64_t at, Rect rect) { draw_line(scene, rect, rejected_[at]); });
  }

  static void draw_line(Scene& scene, Rect rect, const SourceLine& source) {
    constexpr std::size_t kLongest = 300;
    Canvas& ui = scene.ui;
    const std::string text = printable(shortened(source.line->text, kLongest));
    if (ui.pointer(rect).hovered) {
      ui.tooltip(text);
    }
    Rect head = rect.take_top(17);
    head.take_left(ui.text(head, source.place, ui.muted()), kGap);
    ui.text(head, printable(source.line->rejected), ui.muted().in(scene.theme.error));
    ui.text(rect.take_top(18), text, ui.code().sized(11.5F));
  }

  void draw_chosen_row(Scene& scene, Rect area) {
    Canvas& ui = scene.ui;
    const Lineage* const way = lit_.of(scene, SIZE_MAX);
    const Records puts = way != nullptr && !way->reducers.empty()
                             ? way->reducers.front().records.at(event::Place::kOutput)
                             : Records();
    if (puts.empty()) {
      const std::string& problem = scene.session.detail_problem();
      ui.fill(area, scene.theme.card, kRounding);
      ui.paragraph(area.inset(14, 14),
                   scene.session.is_busy() ? scene.words("table.looking")
                   : problem.empty()       ? scene.words("table.choose_row")
                                           : printable(problem),
                   ui.label().in(scene.theme.muted));
      return;
    }
    const auto chosen = std::ranges::find(puts, row_, &event::Record::key);
    const std::size_t row = chosen != puts.end() ? chosen - puts.begin() : 0;
    if (std::exchange(sources_of_, {way->key, row}) != std::pair(way->key, row) ||
        sources_lineage_ != way->rerun) {
      sources_lineage_ = way->rerun;
      sources_ = sources_of_row(scene.replay, *way, row);
    }

    const Rect title = area.inset(14, 8).take_top(26);
    area = panel(ui, area, visible_key(puts[row]->key),
                 puts.size() > 1
                     ? ""
                     : scene.words("table.comes_from",
                                   {{"lines", scene.words.count(std::ssize(sources_), "line")}}));
    if (puts.size() > 1 &&
        button(ui, Rect(title).take_right(84), fmt::format("{} / {}  ›", row + 1, puts.size()))) {
      row_ = puts[(row + 1) % puts.size()]->key;
    }
    const auto cells = cells_of(*puts[row]);
    for (std::size_t at = 0; at < cells.size() && area.h > 60; at += 2) {
      Rect line = area.take_top(22, 3);
      const float width = (line.w - 4) / 2;
      for (const auto& [column, value] : std::span(cells).subspan(at) | std::views::take(2)) {
        Rect cell = line.take_left(width, 4);
        ui.fill(cell, scene.theme.raised, 4);
        cell = cell.inset(7, 0);
        cell.take_left(ui.text(cell, printable(column), ui.code().sized(12).in(scene.theme.muted)),
                       6);
        ui.text(cell, printable(shortened(value, 60)), ui.code().bold().right());
      }
    }
    area.take_top(3);
    scrolling_rows(ui, area, 37, std::ssize(sources_), first_source_,
                   [&](std::int64_t at, Rect rect) { draw_line(scene, rect, sources_[at]); });
  }

  // Of the run:
  std::shared_ptr<const Run> run_;
  std::vector<TableRow> rows_;
  std::vector<SourceLine> rejected_;
  std::vector<Collision> collisions_;
  Counters counters_;
  // Of the step:
  std::int64_t steps_done_ = -1;
  std::optional<TableState> now_;
  std::optional<TableState> before_;
  LitLineage lit_;
  // Of the user's choices:
  Tab tab_ = kRows;
  std::array<std::int64_t, 3> first_{};  // by tab
  std::optional<std::int64_t> wanted_in_sight_;
  std::string row_;
  std::pair<std::string, std::size_t> sources_of_{"", SIZE_MAX};
  std::shared_ptr<const Trace> sources_lineage_;  // what sources_ point into, in a large run
  std::vector<SourceLine> sources_;
  std::int64_t first_source_ = 0;
};

}  // namespace

std::unique_ptr<View> make_table_view() { return std::make_unique<TableView>(); }

}  // namespace mrscope::gui
