// Where the time went: lanes above, and below them the tasks' timings and the reducers' loads.
#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/timing.hpp"
#include "gui/views/chip.hpp"
#include "gui/views/rate_plots.hpp"
#include "gui/views/timeline_lanes.hpp"

namespace mrscope::gui {
namespace {

struct Column {
  std::string_view name;
  std::int64_t (*number)(const Replay&, const event::Attempt&);
  std::string (*text)(std::int64_t);
};

std::int64_t counted_by(const Replay& replay, const event::Attempt& attempt, Counter of_map,
                        Counter of_reducer) {
  return attempt.outcome == event::Outcome::kSucceeded
             ? replay.counters_of(attempt.task)[attempt.task.is_map() ? of_map : of_reducer]
             : -1;
}

constexpr auto kColumns = std::to_array<Column>({
    {"task",
     [](const Replay& replay, const event::Attempt& attempt) {
       return static_cast<std::int64_t>(replay.position_of(attempt.task));
     },
     nullptr},
    {"thread",
     [](const Replay& replay, const event::Attempt& attempt) {
       return replay.trace().has_nodes() ? attempt.node : attempt.thread;
     },
     format_count},
    {"start", [](const Replay&, const event::Attempt& attempt) { return attempt.start; },
     format_duration},
    {"time", [](const Replay&, const event::Attempt& attempt) { return attempt.duration(); },
     format_duration},
    {"in",
     [](const Replay& replay, const event::Attempt& attempt) {
       return counted_by(replay, attempt, Counter::kMapInputRecords, Counter::kReduceInputRecords);
     },
     format_count},
    {"out",
     [](const Replay& replay, const event::Attempt& attempt) {
       return counted_by(replay, attempt, Counter::kMapOutputRecords,
                         Counter::kReduceOutputRecords);
     },
     format_count},
});
constexpr std::size_t kFirstCountColumn = 4;

class TimelineView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    if (run_ != scene.session.run()) {
      load(scene);
    }
    Rect below = area.take_bottom(area.h * (scene.trace.has_nodes() ? 0.38F : 0.44F), kGap);
    const Rect lanes =
        panel(scene.ui, area,
              scene.words(scene.trace.has_nodes()
                              ? fmt::format("nodes.lanes_{}", name_of(scene.replay.job().origin))
                              : "timeline.title"));
    draw_head(scene, area.inset(14, 8).take_top(26));
    lanes_.draw(scene, lanes, critical_);
    draw_table(scene, panel(scene.ui, below.take_left(below.w * 0.42F, kGap),
                            scene.words("timeline.tasks")));
    if (rates_) {
      return rates_->draw(scene, below);
    }
    if (scene.trace.has_records()) {
      draw_heaviest(scene, panel(scene.ui, below.take_right((below.w * 0.5F) - kGap, kGap),
                                 scene.words("timeline.heaviest"), scene.words("timeline.values")));
    }
    draw_loads(scene, panel(scene.ui, below, scene.words("timeline.loads")));
  }

 private:
  void load(const Scene& scene) {
    constexpr std::size_t kHeaviest = 20;
    run_ = scene.session.run();
    lanes_.load(scene.replay);
    rates_ = RatePlots::of(scene.trace);
    critical_ = critical_path(scene.replay);
    heaviest_ = heaviest_keys(scene.replay, kHeaviest);
    rows_.clear();
    for (const event::Attempt& attempt : scene.trace.all<event::Attempt>()) {
      rows_.push_back(&attempt);
    }
    sort_rows(scene.replay);
    loads_.clear();
    for (std::int64_t reducer = 0; reducer < scene.replay.job().reducers; ++reducer) {
      const std::int64_t records =
          scene.trace.has_records()
              ? scene.replay.traffic(reducer, 0, INT64_MAX).records
              : scene.replay.counters_of(TaskId::reduce(reducer))[Counter::kReduceInputRecords];
      loads_.emplace_back(fmt::to_string(reducer), records, format_count(records));
    }
  }

  void sort_rows(const Replay& replay) {
    std::ranges::stable_sort(rows_, {}, [&](const event::Attempt* attempt) {
      return kColumns[sorted_by_].number(replay, *attempt) * (is_descending_ ? -1 : 1);
    });
    first_row_ = 0;
  }

  static void draw_threads(Scene& scene, Rect& head) {
    Canvas& ui = scene.ui;
    const std::string name = scene.words("setting.threads");
    const std::int64_t chosen = scene.session.settings().threads;
    const std::int64_t threads = chosen > 0 ? chosen : scene.replay.job().threads;
    const Stepped stepped = stepper(ui, head.take_right(78, 8), name, fmt::to_string(threads));
    if (const auto wanted = stepped.from(threads, 1)) {
      scene.session.set("threads", *wanted);
    }
    head.take_right(ui.text(head, name, ui.label().in(scene.theme.muted).right()), 24);
  }

  void draw_head(Scene& scene, Rect head) {
    Canvas& ui = scene.ui;
    if (button(ui, head.take_right(80, 6), scene.words("flow.show_all"))) {
      lanes_.show_all();
    }
    if (button(ui, head.take_right(130, 16), scene.words("timeline.to_step"))) {
      lanes_.zoom_to(scene.replay.span_of(scene.step));
    }
    if (!scene.trace.has_nodes()) {
      draw_threads(scene, head);
    } else if (lanes_.can_fold() &&
               button(ui, head.take_right(96, 16),
                      scene.words(lanes_.is_folded ? "nodes.unfold" : "nodes.fold"))) {
      lanes_.is_folded = !lanes_.is_folded;
    }
    head.take_right(ui.text(head, scene.words("timeline.critical"), ui.muted().right()), 8);
    ui.fill(head.take_right(22, 24).centered(22, 2.5F), scene.theme.text);
    head.take_left(260);
    ui.text(head, scene.words("timeline.how"), ui.muted().right());
  }

  void draw_table(Scene& scene, Rect area) {
    Canvas& ui = scene.ui;
    const float width = (area.w - 10) / static_cast<float>(kColumns.size());
    const auto ink_of = [](Ink ink, std::size_t column) { return column == 0 ? ink : ink.right(); };
    Rect heads = area.take_top(20);
    for (std::size_t column = 0; column < kColumns.size(); ++column) {
      const Rect head = heads.take_left(width);
      const bool is_sorted = column == sorted_by_;
      ui.text(head,
              scene.words(column == 1 && scene.trace.has_nodes()
                              ? "nodes.column_node"
                              : fmt::format("timeline.column_{}", kColumns[column].name)) +
                  (!is_sorted       ? ""
                   : is_descending_ ? " ↓"
                                    : " ↑"),
              ink_of(ui.muted().in(is_sorted ? scene.theme.accent : scene.theme.muted), column));
      if (ui.pointer(head).clicked) {
        is_descending_ = is_sorted ? !is_descending_ : column > 2;
        sorted_by_ = column;
        sort_rows(scene.replay);
      }
    }
    scrolling_rows(ui, area, 21, std::ssize(rows_), first_row_, [&](std::int64_t index, Rect row) {
      const event::Attempt& attempt = *rows_[index];
      const Pointer pointer = ui.pointer(row);
      if (scene.session.task() == attempt.task || pointer.hovered) {
        ui.fill(row.inset(-6, 0), scene.theme.raised, 4);
      }
      const bool counts = attempt.outcome == event::Outcome::kSucceeded;
      const bool has_counts = counts && scene.replay.job().origin != event::Origin::kSimulation;
      for (std::size_t column = 0; column < (has_counts ? kColumns.size() : kFirstCountColumn);
           ++column) {
        ui.text(row.take_left(width),
                column == 0 ? task_name(attempt.task, scene.words)
                            : kColumns[column].text(kColumns[column].number(scene.replay, attempt)),
                ink_of(ui.label().sized(12.5F), column));
      }
      if (!counts) {
        ui.text(row.take_left(2 * width),
                scene.words(fmt::format("nodes.{}", name_of(attempt.outcome))),
                ui.label().sized(12.5F).right().in(attempt.outcome == event::Outcome::kFailed
                                                       ? scene.theme.error
                                                       : scene.theme.warning));
      }
      if (pointer.clicked) {
        scene.session.select_task(attempt.task);
      }
      if (pointer.double_clicked) {
        lanes_.zoom_to(attempt);
      }
    });
  }

  void draw_loads(Scene& scene, Rect area) {
    for (std::int64_t reducer = 0; Bar& bar : loads_) {
      bar.color = scene.theme.partition(reducer++);
    }
    if (const auto reducer = bar_chart(scene.ui, area, loads_)) {
      scene.session.select_task(TaskId::reduce(static_cast<std::int64_t>(*reducer)));
    }
  }

  void draw_heaviest(Scene& scene, Rect area) {
    Canvas& ui = scene.ui;
    scrolling_rows(
        ui, area, 23, std::ssize(heaviest_), first_key_, [&](std::int64_t index, Rect row) {
          const event::HeavyKey& key = *heaviest_[index];
          row = row.take_top(20);
          select_on_click(scene, row, key.key);
          ui.text(row.take_left(28), fmt::format("p{}", key.task.index),
                  ui.code().sized(11).in(scene.theme.partition(key.task.index)));
          ui.text(row.take_left(row.w * 0.36F, 6), visible_key(key.key),
                  scene.is_lit(key.key) ? ui.code().bold().in(scene.theme.accent) : ui.code());
          const float room =
              row.w - ui.width(format_count(heaviest_.front()->values), ui.muted()) - 8;
          ui.fill(row.take_left(room * share(key.values, heaviest_.front()->values), 6).inset(0, 4),
                  scene.theme.partition(key.task.index), 2);
          ui.text(row, format_count(key.values), ui.muted().in(scene.theme.text));
        });
  }

  std::shared_ptr<const Run> run_;
  TimelineLanes lanes_;
  std::optional<RatePlots> rates_;
  std::vector<const event::Attempt*> critical_;
  std::vector<const event::HeavyKey*> heaviest_;
  std::vector<const event::Attempt*> rows_;
  std::vector<Bar> loads_;
  std::size_t sorted_by_ = 0;
  bool is_descending_ = false;
  std::int64_t first_row_ = 0;
  std::int64_t first_key_ = 0;
};

}  // namespace

std::unique_ptr<View> make_timeline_view() { return std::make_unique<TimelineView>(); }

}  // namespace mrscope::gui
