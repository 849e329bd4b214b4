// What the reducers get: how much each, and in which calls.
#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "gui/boards/board.hpp"
#include "gui/views/chip.hpp"

namespace mrscope::gui {
namespace {

/// A bar for each reducer, on one scale for all runs, with its heaviest key's share in full colour.
class LoadsBoard final : public Board {
 public:
  explicit LoadsBoard(BoardColumns all) : Board(std::move(all), Layout::kSideBySide) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      std::vector<Load>& loads = loads_.emplace_back();
      for (std::int64_t reducer = 0; reducer < replay(column).job().reducers; ++reducer) {
        const auto heavy = replay(column).trace().of<event::HeavyKey>(TaskId::reduce(reducer));
        loads.emplace_back(replay(column).traffic(reducer, 0, INT64_MAX).records,
                           heavy.empty()
                               ? nullptr
                               : &*std::ranges::max_element(heavy, {}, &event::HeavyKey::values));
      }
      if (loads.empty()) {
        throw Absent("the run has no reducer");
      }
      most_ = std::max(most_, busiest(column).records);
    }
  }

 private:
  struct Load {
    std::int64_t records = 0;
    const event::HeavyKey* heaviest = nullptr;
  };

  const Load& busiest(std::size_t column) const {
    return *std::ranges::max_element(loads_[column], {}, &Load::records);
  }

  std::string remark(const Scene& scene, std::size_t column) const override {
    return scene.words("board.busiest", {{"n", busiest(column).records}});
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    const std::vector<Load>& loads = loads_[column];
    ui.text(area.take_bottom(18), scene.words("board.loads_how"), ui.muted().centered());
    const Rect numbers = area.take_bottom(18);
    area.take_top(40);
    ui.fill({area.x, area.bottom(), area.w, 1}, scene.theme.border);
    const float pitch = area.w * share(1, loads.size());
    const auto every = static_cast<std::int64_t>(std::ceil(26 / pitch));
    const Load* const top = &busiest(column);
    for (std::int64_t reducer = 0; const Load& load : loads) {
      const Rect slot{area.x + (pitch * static_cast<float>(reducer)), area.y, pitch, area.h};
      const Color color = scene.theme.partition(reducer);
      Rect bar = slot.centered(std::min(pitch * 0.76F, 90.0F), slot.h)
                     .take_bottom(slot.h * share(load.records, most_));
      ui.fill(bar, scene.theme.soft(color));
      const auto above = [&](float rise, const std::string& text, Ink ink) {
        const float width = ui.width(text, ink) + 2;
        ui.text({std::clamp(slot.center().x - (width / 2), area.x,
                            std::max(area.x, area.right() - width)),
                 bar.y - rise, width, 18},
                text, ink);
      };
      if (pitch > 26 || &load == top) {
        above(20, format_count(load.records), &load == top ? ui.title() : ui.label());
      }
      if (load.heaviest != nullptr) {
        if (&load == top) {
          above(39, fmt::format("{} ×{}", in_quotes(load.heaviest->key, 16), load.heaviest->values),
                ui.code());
        }
        ui.fill(bar.take_bottom(slot.h * share(load.heaviest->values, most_)), color);
      }
      if (reducer % every == 0) {
        ui.text(Rect{slot.center().x, numbers.center().y}.centered(40, 18), fmt::to_string(reducer),
                ui.muted().centered());
      }
      ++reducer;
    }
  }

  std::vector<std::vector<Load>> loads_;
  std::int64_t most_ = 0;
};

/// Each reducer's input as one sorted strip, with a bracket under each call.
class GroupsBoard final : public Board {
 public:
  explicit GroupsBoard(BoardColumns all) : Board(std::move(all), Layout::kStacked) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      output_records(replay(column));  // refuses a run without them
    }
  }

 private:
  std::string remark(const Scene& scene, std::size_t column) const override {
    const Counters counters = event::counters_of(replay(column).trace().end().counters);
    return scene.words(
        "board.grouped",
        {{"records", scene.words.count(counters[Counter::kReduceInputRecords], "record")},
         {"calls", scene.words.count(counters[Counter::kReduceInputGroups], "call")}});
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    const Replay& run = replay(column);
    const float height = std::clamp(area.h * share(1, run.job().reducers), 74.0F, 170.0F) - 0.01F;
    scrolling_rows(scene.ui, area, height, run.job().reducers, first_[column],
                   [&](std::int64_t reducer, Rect row) {
                     row = row.centered(row.w, std::min(row.h - 4, 100.0F));
                     scene.ui.fill(row.take_left(4, 8), scene.theme.partition(reducer), 2);
                     scene.ui.text(row.take_left(80),
                                   task_name(TaskId::reduce(reducer), scene.words),
                                   scene.ui.label().bold().sized(14));
                     draw_strip(scene, run, reducer, row);
                   });
  }

  static void draw_strip(Scene& scene, const Replay& run, std::int64_t reducer, Rect row) {
    constexpr float kBetweenCalls = 14;
    Canvas& ui = scene.ui;
    const TaskRecords& records = *run.records(TaskId::reduce(reducer));
    const Records all = records.at(event::Place::kReduceInput);
    const std::int64_t calls = run.trace().call_count(reducer);
    const float wanted = chip_width_for(all);
    const float pitch =
        std::clamp((row.w - (kBetweenCalls * static_cast<float>(calls))) * share(1, all.size()),
                   std::min(wanted, 64.0F), std::max(wanted * 1.3F, 110.0F));
    const bool is_cut =
        (pitch * static_cast<float>(all.size())) + (kBetweenCalls * static_cast<float>(calls)) >
        row.w + kBetweenCalls;
    const Rect rest = row.take_right(is_cut ? 110 : 0);
    std::int64_t shown = 0;
    for (std::int64_t index = 0; index < calls && row.w >= pitch; ++index) {
      Records values = records.at(event::Place::kReduceInput, index);
      values = values.first(std::min(values.size(), static_cast<std::size_t>(row.w / pitch)));
      shown += std::ssize(values);
      Rect group =
          row.take_left((pitch * static_cast<float>(values.size())) - 4, kBetweenCalls + 4);
      Rect strip =
          group.take_top(std::min(group.h * 0.36F, std::max(22.0F, pitch * 16 / wanted + 4)), 4);
      for (const event::Record* record : values) {
        draw_chip(scene, strip.take_left(pitch - 4, 4), Chip::of(*record));
      }
      const Rect bracket = group.take_top(7, 2);
      for (const Rect stroke : {Rect(bracket).take_left(2), Rect(bracket).take_right(2),
                                Rect(bracket).take_bottom(2)}) {
        ui.fill(stroke, scene.theme.text);
      }
      const event::ReduceCall& call = run.trace().call(reducer, index);
      group = group.inset(-kBetweenCalls / 2, 0);
      ui.text(group.take_top(17), scene.words("board.call", {{"n", index + 1}}),
              ui.muted().sized(13).centered());
      ui.text(group.take_top(19), "→ " + call_result(scene, call, &records),
              ui.code().bold().sized(14).centered());
    }
    if (shown < std::ssize(all)) {
      ui.text(Rect(rest).take_top(24), "+" + scene.words.count(std::ssize(all) - shown, "record"),
              ui.label().right());
    }
  }

  std::map<std::size_t, std::int64_t> first_;
};

}  // namespace

std::unique_ptr<View> make_loads_board(BoardColumns columns) {
  return std::make_unique<LoadsBoard>(std::move(columns));
}

std::unique_ptr<View> make_groups_board(BoardColumns columns) {
  return std::make_unique<GroupsBoard>(std::move(columns));
}

}  // namespace mrscope::gui
