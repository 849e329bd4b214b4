#include "gui/views/table_regions.hpp"

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/chip.hpp"
#include "gui/views/table_items.hpp"
#include "gui/views/table_source.hpp"

namespace mrscope::gui {
namespace {

using event::TableAction;
using event::TableStep;
using Region = TableState::Region;

constexpr float kCardGap = 8;
constexpr float kNarrowestCard = 84;

/// The parts of one region's card.
struct Card {
  Card(Rect whole, bool has_memstore) : whole(whole) {
    Rect inside = whole.inset(8, 5);
    title = inside.take_top(20);
    writes = inside.take_top(17);
    writes_bar = inside.take_top(4, 5);
    if (has_memstore) {
      memstore_title = inside.take_top(17);
      memstore_bar = inside.take_top(4, 4);
      memstore = inside.take_top((inside.h - 24) * 0.54F, 2);
    }
    files_title = inside.take_top(19);
    files = inside;
  }

  Rect whole, title, writes, writes_bar, memstore_title, memstore_bar, memstore, files_title, files;
};

class RegionPicture {
 public:
  RegionPicture(Scene& scene, const TableState& now, const TableState& before,
                std::int64_t steps_done, std::span<const TableRow> rows)
      : scene_(scene),
        ui_(scene.ui),
        theme_(scene.theme),
        words_(scene.words),
        table_(*table_of(scene.trace)),
        now_(now),
        before_(before),
        rows_(rows),
        steps_done_(steps_done),
        to_come_(scene.trace.all<TableStep>().subspan(steps_done)),
        current_(scene.is(StepKind::kTable, scene.step.task)
                     ? &scene.trace.all<TableStep>()[steps_done - 1]
                     : nullptr) {}

  void draw(Rect area) {
    area = panel(ui_, area, printable(table_.name),
                 words_(table_.bulk ? "table.by_bulk" : "table.by_puts",
                        {{"regions", words_.count(std::ssize(now_.regions), "region")},
                         {"bytes", format_size(now_.written.total())}}));
    const Rect strip = area.take_top(54, 4);
    ui_.landmark("regions", area.inset(-4, 0));
    axis_ = area.take_top(26, 2);
    area.take_bottom(4);
    cards_ = area;

    draw_axis();
    if (card_at(0, now_).w >= kNarrowestCard) {
      for (std::size_t at = 0; at < now_.regions.size(); ++at) {
        draw_card(at);
      }
    } else {
      draw_bars();
    }
    source_ = table_.bulk ? draw_waiting_files(scene_, strip, to_come_, current_)
                          : draw_log(scene_, strip, now_, current_);
    if (is_moving() && card_at(0, now_).w >= kNarrowestCard) {
      draw_motion();
    }
  }

 private:
  bool is_moving() const { return current_ != nullptr && scene_.motion < 1; }
  bool is_now(TableAction action) const {
    return current_ != nullptr && current_->action == action;
  }

  Rect card_at(std::size_t at, const TableState& state) const {
    const float pitch = (cards_.w + kCardGap) / static_cast<float>(state.regions.size());
    return {cards_.x + (static_cast<float>(at) * pitch), cards_.y, pitch - kCardGap, cards_.h};
  }

  /// In a split, both daughters grow out of their parent's place.
  Card card(std::size_t at) const {
    Rect rect = card_at(at, now_);
    if (is_moving() && is_now(TableAction::kSplit)) {
      const Region* const same = before_.find(now_.regions[at].id);
      const Region* const earlier = same != nullptr ? same : before_.find(current_->region);
      if (earlier != nullptr) {
        rect =
            between(card_at(earlier - before_.regions.data(), before_), rect, eased(scene_.motion));
      }
    }
    return {rect, !table_.bulk};
  }

  std::string written_to(const Region& region) const {
    return table_.bulk ? words_.count(region.cells, "cell") : words_.count(region.puts, "put");
  }

  void draw_axis() {
    const float y = axis_.bottom() - 3;
    ui_.line({axis_.x, y}, {axis_.right(), y}, theme_.border, 2);
    const float last_width =
        ui_.text(Rect(axis_).take_top(20), words_("table.last_key"), ui_.muted().right());
    const std::size_t regions = now_.regions.size();
    const std::size_t every =
        1 + static_cast<std::size_t>(kNarrowestCard / (cards_.w / static_cast<float>(regions)));
    for (std::size_t at = 0; at < regions; at += every) {
      const Rect below = card(at).whole;
      const bool is_new = is_now(TableAction::kSplit) && now_.regions[at].start == current_->row;
      const float room = std::min((below.w + kCardGap) * static_cast<float>(every),
                                  axis_.right() - last_width - below.x);
      ui_.line({below.x + 1, y - 18}, {below.x + 1, y + 1}, is_new ? theme_.accent : theme_.muted,
               2);
      ui_.text(
          {below.x + 6, axis_.y, room - 10, 20},
          at == 0 ? words_("table.first_key") : visible_key(now_.regions[at].start),
          at == 0 ? ui_.muted() : ui_.code().sized(12).in(is_new ? theme_.accent : theme_.text));
    }
  }

  void draw_bar(Rect rect, float filled, Color color) {
    ui_.fill(rect, theme_.raised, 2);
    ui_.fill(rect.take_left(rect.w * std::min(filled, 1.0F)), color, 2);
  }

  void draw_more(const Stack& stack) {
    if (stack.hidden > 0) {
      ui_.text(stack.place(0),
               words_("table.more", {{"n", static_cast<std::int64_t>(stack.hidden)}}), ui_.muted());
    }
  }

  void draw_card(std::size_t at) {
    const Region& region = now_.regions[at];
    const Card parts = card(at);
    ui_.fill(parts.whole, theme_.background, 6);
    if (current_ != nullptr &&
        (current_->region == region.id || before_.find(region.id) == nullptr)) {
      ui_.outline(parts.whole, theme_.accent, 6, 1.5F);
    }
    ui_.text(parts.title, words_("table.region", {{"n", region.id}}), ui_.label().bold());
    const bool is_daughter = !std::ranges::contains(table_.regions, region.id);
    ui_.text(parts.writes,
             is_daughter ? words_("table.since_split", {{"written", written_to(region)}})
                         : written_to(region),
             ui_.muted());
    draw_bar(
        parts.writes_bar,
        share(region.cells, std::ranges::max(now_.regions | std::views::transform(&Region::cells))),
        theme_.muted);

    if (!table_.bulk) {
      Rect title = parts.memstore_title;
      title.take_left(ui_.text(title, words_("table.memstore"), ui_.muted()), 4);
      ui_.text(title, format_size(region.memstore_bytes()), ui_.muted().right());
      const float filled = share(region.memstore_bytes(), table_.flush_bytes);
      draw_bar(parts.memstore_bar, filled, filled >= 1 ? theme_.warning : theme_.accent);
      const Stack stack(parts.memstore, region.memstore.size());
      draw_more(stack);
      const TableState::Steps sorted = by_row(region.memstore, stack.hidden);
      for (std::size_t put = stack.hidden; put < sorted.size(); ++put) {
        if (sorted[put] != current_ || !is_moving()) {
          draw_put(scene_, stack.place(put), *sorted[put]);
        }
      }
    }

    ui_.text(parts.files_title, words_("table.files"), ui_.muted());
    const Stack stack(parts.files, region.files.size());
    draw_more(stack);
    if (table_.bulk) {
      Rect below = parts.files;
      below.take_top(stack.place(region.files.size()).y - below.y);
      draw_loaded_rows(at, below);
    }
    for (std::size_t file = stack.hidden; file < region.files.size(); ++file) {
      const TableStep& step = *region.files[file];
      if (&step != current_ || !is_moving() || !is_load(step)) {
        draw_file(scene_, stack.place(file), step, &step == current_,
                  &step == current_ ? eased(scene_.motion, 0.5F) : 1);
      }
    }
  }

  /// The first rows that a bulk load has brought into a region, below its files.
  void draw_loaded_rows(std::size_t region, Rect area) {
    const auto first_of = [&](std::size_t at) {
      return at == now_.regions.size()
                 ? rows_.end()
                 : std::ranges::lower_bound(rows_, now_.regions[at].start, {},
                                            [](const TableRow& row) { return row.put->key; });
    };
    const auto first = first_of(region);
    for (const TableRow& row : std::span(first, std::max(first, first_of(region + 1)))) {
      if (area.h < kItemHeight) {
        break;
      }
      if (row.arrives_after <= steps_done_) {
        const float opacity = row.arrives_after == steps_done_ && current_ != nullptr
                                  ? eased(scene_.motion, 0.7F)
                                  : 1;
        ui_.text(area.take_top(kItemHeight).inset(6, 0), visible_key(row.put->key),
                 ui_.code().sized(12).in(theme_.muted.faded(opacity)));
      }
    }
  }

  /// A memstore is sorted. Those in sight are the newest.
  static TableState::Steps by_row(TableState::Steps puts, std::size_t hidden) {
    std::ranges::stable_sort(std::span(puts).subspan(hidden), {}, &TableStep::row);
    return puts;
  }

  /// Too many regions for a card each.
  void draw_bars() {
    std::vector<Bar> bars;
    for (const Region& region : now_.regions) {
      const bool is_current = current_ != nullptr && current_->region == region.id;
      bars.push_back({fmt::to_string(region.id), region.cells, written_to(region),
                      is_current ? theme_.accent : theme_.muted});
    }
    bar_chart(ui_, cards_, bars);
  }

  void draw_motion() {
    const Region* const region = now_.find(current_->region);
    const Region* const earlier = before_.find(current_->region);
    if (region == nullptr || earlier == nullptr) {
      return;
    }
    const Card parts = card(region - now_.regions.data());
    const Rect newest_file = Stack(parts.files, region->files.size())
                                 .place(std::max<std::size_t>(region->files.size(), 1) - 1);
    const float along = eased(scene_.motion, 0, 0.8F);
    const float fading = 1 - eased(scene_.motion, 0.6F);
    if (is_now(TableAction::kPut)) {
      const Stack stack(parts.memstore, region->memstore.size());
      const TableState::Steps sorted = by_row(region->memstore, stack.hidden);
      const Rect place = stack.place(std::ranges::find(sorted, current_) - sorted.begin());
      draw_put(scene_, between(source_, place, eased(scene_.motion, 0.3F)), *current_,
               eased(scene_.motion, 0, 0.3F));
    } else if (is_now(TableAction::kFlush)) {
      const Stack stack(parts.memstore, earlier->memstore.size());
      const TableState::Steps sorted = by_row(earlier->memstore, stack.hidden);
      for (std::size_t put = stack.hidden; put < sorted.size(); ++put) {
        draw_put(scene_, between(stack.place(put), newest_file, along), *sorted[put], fading);
      }
    } else if (is_now(TableAction::kCompaction)) {
      const Stack stack(parts.files, earlier->files.size());
      for (std::size_t file = stack.hidden; file < earlier->files.size(); ++file) {
        if (!std::ranges::contains(region->files, earlier->files[file])) {
          draw_file(scene_, between(stack.place(file), newest_file, along), *earlier->files[file],
                    false, fading);
        }
      }
    } else if (is_load(*current_)) {
      draw_file(scene_, between(source_, newest_file, eased(scene_.motion)), *current_, true);
    }
  }

  Scene& scene_;
  Canvas& ui_;
  const Theme& theme_;
  const Words& words_;
  const event::Table& table_;
  const TableState& now_;
  const TableState& before_;
  std::span<const TableRow> rows_;
  std::int64_t steps_done_;
  std::span<const TableStep> to_come_;
  const TableStep* current_;  // null unless the story is at a step of the table
  Rect source_, axis_, cards_;
};

}  // namespace

void draw_regions(Scene& scene, Rect area, const TableState& now, const TableState& before,
                  std::int64_t steps_done, std::span<const TableRow> rows) {
  RegionPicture(scene, now, before, steps_done, rows).draw(area);
}

}  // namespace mrscope::gui
