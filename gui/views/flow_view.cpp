// The whole job, left to right. A step's motion takes its records from where they lay before the
// step to where they lie after it.
#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/flow_cards.hpp"
#include "gui/views/flow_lines.hpp"
#include "gui/views/flow_records.hpp"
#include "gui/views/flow_ribbons.hpp"
#include "gui/views/lit_lineage.hpp"

namespace mrscope::gui {
namespace {

using Picks = std::function<bool(const Chip& chip, std::int64_t tag)>;

PlacedChips picked(const PlacedChips& all, const Picks& picks) {
  PlacedChips some{.are_calls = all.are_calls};
  for (std::size_t index = 0; index < all.chips.size(); ++index) {
    if (picks(all.chips[index], all.tags[index])) {
      some.add(all.chips[index], all.rects[index], all.tags[index]);
    }
  }
  return some;
}

Picks tagged(std::int64_t wanted) {
  return [=](const Chip& /*chip*/, std::int64_t tag) { return tag == wanted; };
}

/// One frame of the Flow view.
class FlowFrame {
 public:
  FlowFrame(Scene& scene, const FlowColumns& columns, std::span<const FlowRow> maps,
            std::span<const FlowRow> reducers)
      : scene_(scene), columns_(columns), maps_(maps), reducers_(reducers) {}

  void draw(const Loads& loads, const Lineage* lit) {
    ribbon_ = draw_ribbons(scene_, columns_.shuffle, maps_, reducers_, lit);
    for (const FlowRow& row : maps_) {
      draw_map_cards(scene_, columns_, row);
      if (row.is_open()) {
        draw_map_records(row);
      }
    }
    for (const FlowRow& row : reducers_) {
      draw_reducer_cards(scene_, columns_, row, loads);
      if (row.is_open()) {
        draw_reducer_records(row);
      }
    }
    draw_flights();
  }

 private:
  struct Flight {
    Chip chip;
    Rect from;
    Rect to;
    bool lands;  // or fades, because its place is not in sight
  };

  bool moves(StepKind kind, TaskId task) const {
    return scene_.motion < 1 && scene_.is(kind, task);
  }
  Rect body(const FlowRow& row, Rect column) const { return card_body(scene_, row.in(column)); }
  Moment before() const { return {scene_.moment.step - 1}; }

  /// The chips of `from` fly to their partners among those of `to` that `arrives` picks, which are
  /// not drawn until then.
  void fly(const PlacedChips& from, PlacedChips& to, const Picks& arrives, Rect card) {
    const PlacedChips arriving = picked(to, arrives);
    const std::vector<std::ptrdiff_t> partners = pair_up(from.chips, arriving.chips, to.are_calls);
    for (std::size_t index = 0; index < partners.size(); ++index) {
      const bool lands = partners[index] >= 0;
      Chip chip = from.chips[index];
      chip.partition = lands ? arriving.chips[partners[index]].partition : chip.partition;
      const Rect start = from.rects[index];
      flights_.push_back({chip, start,
                          lands ? arriving.rects[partners[index]] : card.centered(start.w, start.h),
                          lands});
    }
    to = picked(to, std::not_fn(arrives));
  }

  void draw_map_records(const FlowRow& row) {
    const TaskId map = TaskId::map(row.first);
    const Moment& now = scene_.moment;
    const std::int64_t index = scene_.step.index;
    const Rect word = draw_input_lines(scene_, map, body(row, columns_.input));
    PlacedChips emitted = place_emitted(scene_, map, now, body(row, columns_.map));
    if (moves(StepKind::kEmit, map)) {
      PlacedChips from = picked(emitted, tagged(index));
      for (Rect& rect : from.rects) {
        rect = {word.x, word.y, rect.w, rect.h};
      }
      fly(from, emitted, tagged(index), row.in(columns_.map));
    }
    draw_chips(emitted);
    if (scene_.replay.job().reducers == 0) {
      draw_output(place_output(scene_, map, moves(StepKind::kEmit, map) ? before() : now,
                               body(row, columns_.output)),
                  map);
      return;
    }

    const Rect card = row.in(columns_.sort);
    PlacedChips sorted = place_sorted(scene_, map, now, card_body(scene_, card));
    if (moves(StepKind::kSpill, map) && !emitted.chips.empty()) {
      const Records all = scene_.session.records(map, false)->at(event::Place::kEmitted);
      fly(picked(emitted,
                 [&](const Chip&, std::int64_t record) { return all[record]->spill == index; }),
          sorted, tagged(index), card);
    } else if (moves(StepKind::kMerge, map)) {
      fly(
          place_sorted(scene_, map, before(), card_body(scene_, card)), sorted,
          [](auto&&...) { return true; }, card);
    } else if (scene_.step.kind == StepKind::kFetch && index == map.index) {
      leaving_ = picked(sorted, [&](const Chip& chip, std::int64_t) {
        return chip.partition == scene_.step.task.index;
      });
    }
    draw_partition_labels(sorted);
    draw_chips(sorted);
  }

  void draw_reducer_records(const FlowRow& row) {
    const TaskId reducer = TaskId::reduce(row.first);
    const Rect card = row.in(columns_.reduce);
    const std::int64_t index = scene_.step.index;
    PlacedChips held = place_reducer(scene_, reducer, scene_.moment, card_body(scene_, card));
    PlacedChips output = place_output(scene_, reducer, scene_.moment, body(row, columns_.output));
    if (moves(StepKind::kFetch, reducer) && !held.are_calls) {
      fly(std::exchange(leaving_, {}), held, tagged(index), card);
    } else if (moves(StepKind::kMerge, reducer) && held.are_calls) {
      fly(
          place_reducer(scene_, reducer, before(), card_body(scene_, card)), held,
          [](auto&&...) { return true; }, card);
    } else if (const PlacedChips call = picked(held, tagged(index));
               moves(StepKind::kCall, reducer) && !call.rects.empty()) {
      PlacedChips written = picked(output, tagged(index));
      for (Rect& rect : written.rects) {
        rect = {call.rects.front().x, call.rects.front().y, rect.w, rect.h};
      }
      fly(written, output, tagged(index), row.in(columns_.output));
    }
    draw_chips(held);
    const std::int64_t calls = held.are_calls ? scene_.done(reducer, StepKind::kCall) : 0;
    for (std::size_t at = 0; at < held.chips.size() && held.tags[at] < calls; ++at) {
      const Rect chip = held.rects[at];
      const std::string result =
          call_result(scene_, scene_.trace.call(reducer.index, held.tags[at]),
                      scene_.session.records(reducer, false));
      const Ink ink = scene_.ui.code();
      scene_.ui.text(
          {chip.right() + 6, chip.y, card.right() - chip.right() - 10, chip.h}, "→ " + result,
          scene_.is_lit(held.chips[at].group) ? ink.bold() : ink.sized(12).in(scene_.theme.muted));
    }
    if (held.are_calls && !held.chips.empty()) {
      Rect below = card_body(scene_, card);
      below.take_top(held.rects.back().bottom() - below.y, 6);
      draw_cut_call(held, reducer, below);
    }
    draw_output(output, reducer);
  }

  /// The values of the call that is lit up, where its chip is too narrow and the card has room.
  void draw_cut_call(const PlacedChips& calls, TaskId reducer, Rect room) {
    constexpr std::size_t kMostValues = 24;
    const TaskRecords* const records = scene_.session.records(reducer, false);
    const Ink ink = scene_.ui.code();
    for (std::size_t at = 0; at < calls.chips.size() && records != nullptr && room.h > 30; ++at) {
      const Chip& chip = calls.chips[at];
      if (scene_.is_lit(chip.group) &&
          scene_.ui.width(chip.key + chip.value, ink.sized(11.5F)) > calls.rects[at].w - 16) {
        scene_.ui.paragraph(
            room,
            chip.key + " " +
                values_text(records->at(event::Place::kReduceInput, calls.tags[at]),
                            scene_.trace.call(reducer.index, calls.tags[at]).values, kMostValues),
            ink);
        return;
      }
    }
  }

  void draw_chips(const PlacedChips& placed) {
    for (std::size_t index = 0; index < placed.chips.size(); ++index) {
      draw_chip(scene_, placed.rects[index], placed.chips[index]);
    }
  }

  void draw_partition_labels(const PlacedChips& sorted) {
    for (std::size_t index = 0; index < sorted.chips.size(); ++index) {
      const Rect chip = sorted.rects[index];
      const std::int64_t partition = sorted.chips[index].partition;
      scene_.ui.text({chip.x - 44, chip.y, 40, chip.h}, fmt::format("p{}", partition),
                     scene_.ui.code().sized(11).in(scene_.theme.partition(partition)).right());
      if (index > 0 && sorted.tags[index] != sorted.tags[index - 1] &&
          sorted.rects[index - 1].y < chip.y) {
        scene_.ui.fill({chip.x - kPartitionLabel, chip.y - 2.2F, chip.w + kPartitionLabel, 1},
                       scene_.theme.muted);  // between two spills
      }
    }
  }

  void draw_output(const PlacedChips& output, TaskId task) {
    const bool is_committed = scene_.done(task, StepKind::kCommit) > 0;
    for (std::size_t index = 0; index < output.chips.size(); ++index) {
      const Chip& line = output.chips[index];
      Rect rect = output.rects[index];
      if (scene_.is_lit(line.group) || scene_.ui.pointer(rect).hovered) {
        draw_chip(scene_, rect, line);
        continue;
      }
      const Ink ink = scene_.ui.code()
                          .sized(std::clamp(rect.h * 0.62F, 11.5F, 16.0F))
                          .in(is_committed ? scene_.theme.text : scene_.theme.muted);
      rect = rect.inset(6, 0);
      rect.take_right(
          scene_.ui.text(Rect(rect).take_right(rect.w * 0.65F), line.value, ink.right()), 4);
      scene_.ui.text(rect, line.key, ink);
    }
  }

  void draw_flights() {
    const float t = eased(scene_.motion);
    const bool is_fetch = scene_.step.kind == StepKind::kFetch && ribbon_;
    for (const Flight& flight : flights_) {
      Rect rect = between(flight.from, flight.to, t);
      if (is_fetch) {  // onto the ribbon, along it, and off it
        const Point on =
            on_curve(ribbon_->first, ribbon_->second, eased(scene_.motion, 0.12F, 0.88F));
        const float spread = flight.from.y - flights_[flights_.size() / 2].from.y;
        const Rect riding{on.x - (rect.w / 2), on.y - (rect.h / 2) + spread, rect.w, rect.h};
        rect = between(between(flight.from, riding, eased(scene_.motion, 0, 0.25F)), flight.to,
                       eased(scene_.motion, 0.75F, 1));
      }
      draw_chip(scene_, rect, flight.chip, flight.lands ? 1 : 1 - eased(scene_.motion, 0.7F, 1));
    }
    if (is_fetch && (flights_.empty() || scene_.motion >= 1)) {
      const event::Fetch& fetch =
          scene_.trace.of<event::Fetch>(scene_.step.task)[scene_.step.index];
      const std::string text = scene_.words.count(fetch.records, "record");
      const Point on =
          on_curve(ribbon_->first, ribbon_->second, 0.5F * (scene_.replay.job().detailed ? 1 : t));
      const Rect tag = Rect{on.x, on.y}.centered(scene_.ui.width(text, scene_.ui.label()) + 16, 22);
      scene_.ui.fill(tag, scene_.theme.card, 11);
      scene_.ui.outline(tag, scene_.theme.partition(scene_.step.task.index), 11, 1.2F);
      scene_.ui.text(tag, text, scene_.ui.label().centered());
    }
  }

  Scene& scene_;
  const FlowColumns& columns_;
  std::span<const FlowRow> maps_;
  std::span<const FlowRow> reducers_;
  std::optional<RibbonEnds> ribbon_;
  PlacedChips leaving_;  // the map's records that this step fetches
  std::vector<Flight> flights_;
};

class FlowView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    const event::Job& job = scene.replay.job();
    const Rect heads = area.take_top(44);
    const FlowColumns columns(area, job.reducers > 0);
    draw_column_heads(scene, columns, heads.y);

    if (std::exchange(followed_step_, scene.moment.step) != scene.moment.step &&
        scene.step.has_task() && !scene.moment.time) {
      (scene.step.task.is_map() ? maps_ : reducers_).bring_into_sight(scene.step.task.index);
      if (scene.step.kind == StepKind::kFetch) {
        maps_.bring_into_sight(scene.step.index);
      }
    }
    Rect reducer_side = area;
    const Rect map_side =
        reducer_side.take_left(job.reducers > 0 ? columns.shuffle.center().x - area.x : area.w);
    const std::vector<FlowRow> maps = maps_.lay_out(job.maps, area);
    const std::vector<FlowRow> reducers = reducers_.lay_out(job.reducers, area);
    if (std::exchange(run_, scene.session.run()) != scene.session.run()) {
      loads_.emplace(scene.replay);
    }
    scene.ui.clipped(area.inset(-2, -1), [&] {
      FlowFrame(scene, columns, maps, reducers).draw(*loads_, lit_.of(scene, kQuickToSearch));
    });
    mark_landmarks(scene, columns, maps, reducers);
    steer(scene, maps_, map_side, maps, TaskKind::kMap);
    steer(scene, reducers_, reducer_side, reducers, TaskKind::kReduce);

    if ((maps_.is_zoomed() || reducers_.is_zoomed()) &&
        button(scene.ui, {area.center().x + 28, area.bottom() - 28, 130, 26},
               scene.words("flow.show_all"))) {
      maps_.reset();
      reducers_.reset();
    }
  }

 private:
  static constexpr std::size_t kQuickToSearch = 5000;

  static void mark_landmarks(Scene& scene, const FlowColumns& columns,
                             std::span<const FlowRow> maps, std::span<const FlowRow> reducers) {
    const auto mark = [&](std::string_view part, Rect column, std::span<const FlowRow> rows) {
      for (const FlowRow& row : rows) {
        scene.ui.landmark(part, row.in(column), row.is_folded() ? "" : fmt::to_string(row.first));
      }
    };
    if (scene.ui.landmarks) {
      mark("input", columns.input, maps);
      mark("map", columns.map, maps);
      mark("sort", columns.sort, reducers.empty() ? reducers : maps);
      mark("shuffle", columns.shuffle, reducers);
      mark("reducer", columns.reduce, reducers);
      mark("output", columns.output, reducers.empty() ? maps : reducers);
    }
  }

  /// The wheel zooms, dragging scrolls, and a click opens a row or selects its task.
  static void steer(Scene& scene, FlowLanes& lanes, Rect side, std::span<const FlowRow> rows,
                    TaskKind kind) {
    const Pointer pointer = scene.ui.pointer(side);
    if (pointer.wheel != 0) {
      lanes.zoom_by(std::pow(1.3F, pointer.wheel), scene.ui.mouse().y);
    } else if (pointer.held && scene.ui.memory.turned_pages.empty()) {
      lanes.drag_by(scene.ui.mouse_movement().y);
    }
    const float shuffle =
        scene.replay.job().reducers > 0 ? side.w * (kind == TaskKind::kMap ? 0.16F : 0.21F) : 0;
    (kind == TaskKind::kMap ? side.take_right(shuffle) : side.take_left(shuffle));
    for (const FlowRow& row : rows) {
      const Pointer on_row = scene.ui.pointer(row.in(side));
      if (!pointer.clicked || !on_row.clicked) {
        continue;
      }
      scene.session.select_task({kind, row.first});
      if (!row.is_open()) {
        lanes.zoom_to(row);
      } else if (on_row.double_clicked) {
        scene.go_to_view = "task";
      }
    }
  }

  FlowLanes maps_;
  FlowLanes reducers_;
  std::int64_t followed_step_ = -1;
  std::shared_ptr<const Run> run_;
  std::optional<Loads> loads_;
  LitLineage lit_;
};

}  // namespace

std::unique_ptr<View> make_flow_view() { return std::make_unique<FlowView>(); }

}  // namespace mrscope::gui
