// Racks, nodes and slots, with the tasks' progress and a log of what went wrong beside them.
#include "core/base/numbers.hpp"
#include "core/replay/cluster_narration.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/cluster_picture.hpp"
#include "gui/views/rate_plots.hpp"
#include "gui/views/task_color.hpp"

namespace mrscope::gui {
namespace {

const std::string kMenuName = "faults";
constexpr std::int64_t kMostTaskSquares = 24;

/// A real cluster's progress is known at its heartbeats.
Nanos progress_time_of(const Replay& replay, Nanos time) {
  const auto beats = replay.trace().all<event::Heartbeat>();
  return beats.empty() ? time : beats[replay.heartbeat_at(time)].time_ns;
}

void draw_task_row(const ClusterScene& cluster, TaskKind kind, Rect area) {
  const Scene& scene = cluster.scene;
  Canvas& ui = scene.ui;
  const bool is_map = kind == TaskKind::kMap;
  const std::int64_t all = is_map ? scene.replay.job().maps : scene.replay.job().reducers;
  const std::int64_t done = cluster.state.finished(kind, cluster.time);
  ui.text(area.take_top(20),
          scene.words(is_map ? "nodes.maps_done" : "nodes.reducers_done",
                      {{"done", done}, {"all", all}}),
          ui.label());
  if (all > kMostTaskSquares) {
    area = area.take_top(8);
    ui.fill(area, scene.theme.raised, 4);
    ui.fill(area.take_left(area.w * share(done, all)),
            is_map ? scene.theme.muted : scene.theme.accent, 4);
    return;
  }
  const float width = std::min(30.0F, area.w / static_cast<float>(all));
  for (std::int64_t index = 0; index < all; ++index) {
    const TaskId task{kind, index};
    const Rect square = area.take_left(width - 3, 3).take_top(20);
    const Color color = task_color(scene.theme, task);
    const bool has_finished = cluster.state.has_finished(task, cluster.time);
    ui.fill(square, has_finished ? color : scene.theme.raised, 4);
    if (std::ranges::any_of(scene.trace.of<event::Attempt>(task),
                            [&](const event::Attempt& attempt) {
                              return attempt.start <= cluster.time && cluster.runs(&attempt);
                            })) {
      ui.outline(square, color, 4, 1.5F);
    }
    ui.text(square.inset(-3, 0), fmt::to_string(index),
            ui.code()
                .sized(width > 18 ? 12 : 9)
                .in(has_finished ? scene.theme.on_colour : scene.theme.text)
                .centered());
  }
}

class ClusterView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    if (!scene.trace.has_nodes()) {
      state_.reset();
      run_.reset();
      if (invitation(scene.ui, area, scene.words("nodes.invite"), scene.words("nodes.invite_how"),
                     scene.words("nodes.start"))) {
        scene.session.set("nodes", "4");
      }
      return;
    }
    if (run_ != scene.session.run()) {
      load(scene);
    }
    ClusterScene cluster(scene, *state_);
    const bool can_change = scene.replay.job().origin != event::Origin::kHistory;
    if (can_change) {
      draw_cluster_settings(scene, area.take_top(28, 8));
    }
    draw_side(cluster, area.take_right(std::min(370.0F, area.w * 0.31F), kGap));
    if (!draw_node_cards(cluster, area, racks_)) {
      draw_node_grid(cluster, area, racks_);
    }
    if (cluster.clicked && can_change) {
      scene.session.playhead.pause();
      target_ = cluster.clicked;
      menu_at_ = scene.ui.mouse();
      scene.ui.memory.open_menu = kMenuName;
    }
    if (scene.ui.memory.open_menu == kMenuName && target_) {
      menu(scene.ui, kMenuName, {menu_at_.x, menu_at_.y}, fault_menu(cluster, *target_));
    }
  }

 private:
  void load(const Scene& scene) {
    run_ = scene.session.run();
    state_.emplace(scene.replay);
    racks_ = rack_edges(scene.trace);
    rates_ = RatePlots::of(scene.trace);
    target_.reset();
    if (scene.ui.memory.open_menu == kMenuName) {
      scene.ui.memory.open_menu.clear();
    }
  }

  void draw_side(const ClusterScene& cluster, Rect area) {
    Scene& scene = cluster.scene;
    const event::Job& job = scene.replay.job();
    const float row = std::min(job.maps, job.reducers) > kMostTaskSquares ? 30 : 44;
    const auto card = [&](std::string_view name, float height) {
      scene.ui.landmark(name, Rect(area).take_top(height));
      return area.take_top(height, kGap);
    };
    Rect tasks = panel(scene.ui, card("tasks", 48 + (2 * row)), scene.words("nodes.tasks"),
                       time_text(scene, cluster.time));
    draw_task_row(cluster, TaskKind::kMap, tasks.take_top(row));
    draw_task_row(cluster, TaskKind::kReduce, tasks);
    if (rates_) {
      rates_->draw(scene, card("rates", area.h * 0.62F));
    }
    draw_log(cluster, panel(scene.ui, card("log", area.h), scene.words("nodes.log")));
  }

  static std::string time_text(const Scene& scene, Nanos time) {
    return scene.trace.has_records()
               ? scene.words("nodes.heartbeat", {{"n", scene.replay.heartbeat_at(time)}})
               : format_duration(std::max<Nanos>(time, 0));
  }

  /// What has gone wrong so far, newest last. A click goes back to it.
  void draw_log(const ClusterScene& cluster, Rect area) {
    constexpr float kRow = 21;
    Scene& scene = cluster.scene;
    Canvas& ui = scene.ui;
    const auto all = state_->trouble();
    const std::int64_t count =
        std::ranges::upper_bound(all, cluster.time, {}, &Happening::time) - all.begin();
    if (count == 0) {
      ui.paragraph(area, scene.words("nodes.all_well"), ui.label().in(scene.theme.muted));
    }
    if (std::exchange(logged_, count) != count) {
      first_line_ = std::max<std::int64_t>(0, count - static_cast<std::int64_t>(area.h / kRow));
    }
    scrolling_rows(ui, area, kRow, count, first_line_, [&](std::int64_t index, Rect row) {
      const Happening& line = *all[index];
      const std::string text =
          capitalised(narrate_happening(scene.replay, line, scene.words).headline);
      const Pointer pointer = ui.pointer(row);
      if (pointer.hovered || &line == cluster.happening) {
        ui.fill(row.inset(-6, 0), scene.theme.raised, 4);
      }
      const bool is_real = scene.trace.has_records();
      ui.text(row.take_left(is_real ? 22 : 42, 8),
              is_real ? fmt::to_string(scene.replay.heartbeat_at(line.time))
                      : format_duration(line.time),
              ui.muted().right());
      ui.text(row, text, ui.label().sized(12.5F));
      if (pointer.hovered) {
        ui.tooltip(text);
      }
      if (pointer.clicked) {
        scene.session.playhead.seek(scene.replay.step_of(line));
      }
    });
  }

  std::shared_ptr<const Run> run_;
  std::optional<ClusterState> state_;
  std::vector<std::int64_t> racks_;
  std::optional<RatePlots> rates_;
  std::optional<ClusterScene::Target> target_;
  Point menu_at_;
  std::int64_t logged_ = 0;
  std::int64_t first_line_ = 0;
};

}  // namespace

ClusterScene::ClusterScene(Scene& shown, const ClusterState& cluster)
    : scene(shown),
      state(cluster),
      time(shown.replay.cluster_time(shown.moment)),
      progress_time(time),
      happening(!shown.moment.time && shown.step.kind == StepKind::kCluster
                    ? shown.replay.happening_at(shown.moment)
                    : nullptr) {
  if (!scene.moment.time && scene.step.kind != StepKind::kEnd) {
    const Nanos before = happening != nullptr && scene.step.index > 0 ? happening[-1].time : time;
    progress_time =
        std::llround(std::lerp(progress_time_of(scene.replay, before),
                               progress_time_of(scene.replay, time), eased(scene.motion)));
  }
}

std::vector<std::int64_t> rack_edges(const Trace& trace) {
  const auto nodes = trace.all<event::Node>();
  std::vector<std::int64_t> edges;
  for (std::int64_t node = 0; node <= std::ssize(nodes); ++node) {
    if (node == 0 || node == std::ssize(nodes) || nodes[node].rack != nodes[node - 1].rack) {
      edges.push_back(node);
    }
  }
  return edges;
}

std::string health_text(const ClusterState::Health& health, const Words& words) {
  using enum ClusterState::Health::Life;
  return health.life != kAlive ? words(health.life == kSilent ? "nodes.silent" : "nodes.lost")
         : health.slowness > 1 ? words("nodes.slow", {{"factor", fmt::to_string(health.slowness)}})
                               : "";
}

std::unique_ptr<View> make_cluster_view() { return std::make_unique<ClusterView>(); }

}  // namespace mrscope::gui
