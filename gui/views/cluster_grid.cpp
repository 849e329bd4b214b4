// Thousands of nodes: a column for each rack, a cell for each node, and in it a stripe for each
// slot. Above them runs the backbone, with a link to each rack as thick as its reducers are busy
// fetching.
#include <ranges>

#include "core/replay/cluster_narration.hpp"
#include "gui/views/cluster_picture.hpp"

namespace mrscope::gui {
namespace {

constexpr float kLink = 20;
constexpr std::int64_t kMostStripes = 8;

struct Colors {
  explicit Colors(const Theme& theme)
      : idle(theme.card.towards(theme.raised, 0.55F)),
        map(theme.card.towards(theme.muted, 0.75F)),
        copy(theme.card.towards(theme.accent, 0.45F)),
        reduce(theme.accent),
        backup(theme.text) {}

  Color idle, map, copy, reduce, backup;
};

void draw_legend(Scene& scene, Rect bar, const Colors& colors) {
  for (const auto& [color, key] :
       {std::pair(colors.map, "nodes.legend_map"), std::pair(colors.copy, "nodes.legend_copy"),
        std::pair(colors.reduce, "nodes.legend_reduce"), std::pair(colors.backup, "nodes.backup"),
        std::pair(scene.theme.warning, "nodes.legend_slow"),
        std::pair(scene.theme.error, "nodes.legend_dead")}) {
    scene.ui.fill(bar.take_left(11, 5).centered(11, 11), color, 2);
    bar.take_left(scene.ui.text(bar, scene.words(key), scene.ui.muted()), 16);
  }
  scene.ui.text(bar, scene.words("nodes.legend_grid"), scene.ui.muted().right());
}

/// Returns how many of its reducers are fetching.
int draw_cell(ClusterScene& cluster, std::int64_t index, Rect cell, const Colors& colors) {
  const Scene& scene = cluster.scene;
  const event::Node& node = cluster.nodes()[index];
  const ClusterState::Health health = cluster.health(index);
  // A restart takes no time, so it is marked for a while.
  const bool is_dead = health.life != ClusterState::Health::Life::kAlive;
  const bool was_wiped =
      health.wiped >= 0 && cluster.time - health.wiped < scene.trace.end().end_ns / 25;
  if (is_dead || was_wiped || health.slowness > 1) {
    scene.ui.fill(cell.inset(-1, -1),
                  is_dead || was_wiped ? scene.theme.error : scene.theme.warning);
    cell = cell.inset(std::min(1.0F, cell.w / 6), std::min(1.0F, cell.h / 6));
  }
  if (is_dead) {
    return 0;
  }
  scene.ui.fill(cell, colors.idle);
  int fetching = 0;
  const std::int64_t stripes =
      std::clamp<std::int64_t>(std::lround(cell.w / 2), 1, std::min(node.threads, kMostStripes));
  for (std::int64_t stripe = 0; stripe < stripes; ++stripe) {
    const event::Attempt* const attempt =
        cluster.latest(node.first_thread + (((stripe + 1) * node.threads / stripes) - 1));
    if (!cluster.runs(attempt)) {
      continue;
    }
    const bool copies = !attempt->task.is_map() && cluster.progress(*attempt) < 1.0F / 3;
    fetching += copies ? 1 : 0;
    const float width = cell.w / static_cast<float>(stripes);
    scene.ui.fill({cell.x + (width * static_cast<float>(stripe)), cell.y, width, cell.h},
                  attempt->cause == event::Cause::kBackup ? colors.backup
                  : attempt->task.is_map()                ? colors.map
                  : copies                                ? colors.copy
                                                          : colors.reduce);
  }
  return fetching;
}

void point_at(ClusterScene& cluster, std::int64_t index, Rect cell) {
  const Scene& scene = cluster.scene;
  const event::Node& node = cluster.nodes()[index];
  std::string about = fmt::format("{} · {}  {}", node_name(scene.trace, index, scene.words),
                                  rack_name(scene.trace, index, scene.words),
                                  health_text(cluster.health(index), scene.words));
  for (std::int64_t slot = 0; slot < std::min(node.threads, kMostStripes); ++slot) {
    if (const event::Attempt* const attempt = cluster.latest(node.first_thread + slot);
        cluster.runs(attempt)) {
      about += fmt::format("  |  {} {:.0f}%", attempt_name(scene.trace, *attempt, scene.words),
                           100 * cluster.progress(*attempt));
    }
  }
  scene.ui.outline(cell.inset(-1.5F, -1.5F), scene.theme.text, 2, 1.5F);
  scene.ui.tooltip(about);
  if (const Pointer pointer = scene.ui.pointer(cell.inset(-1, -1));
      pointer.clicked || pointer.right_clicked) {
    cluster.clicked = {index};
  }
}

}  // namespace

void draw_node_grid(ClusterScene& cluster, Rect area, std::span<const std::int64_t> racks) {
  Scene& scene = cluster.scene;
  Canvas& ui = scene.ui;
  const Colors colors(scene.theme);
  ui.fill(area, scene.theme.card, kRounding);
  area = area.inset(14, 10);
  draw_legend(scene, area.take_bottom(18, 6), colors);
  const Rect links = area.take_top(kLink);
  ui.fill({links.x, links.y, links.w, 3}, scene.theme.border, 1.5F);

  std::int64_t largest = 1;
  for (const auto [first, end] : racks | std::views::pairwise) {
    largest = std::max(largest, end - first);
  }
  // Few racks get several columns each, so that cells stay about twice as wide as high.
  const float rack_width = area.w / static_cast<float>(racks.size() - 1);
  const std::int64_t columns = std::max<std::int64_t>(
      1, std::lround(std::sqrt(static_cast<float>(largest) * rack_width / (2 * area.h))));
  const std::int64_t rows = (largest + columns - 1) / columns;
  const Point pitch{rack_width * 0.88F / static_cast<float>(columns),
                    area.h / static_cast<float>(rows)};
  const Point gap{columns > 1 ? std::min(3.0F, pitch.x / 6) : 0, std::min(3.0F, pitch.y / 6)};
  const bool has_mouse = ui.pointer(area).hovered;
  std::optional<std::pair<std::int64_t, Rect>> pointed;
  for (float x = area.x; const auto [first, end] : racks | std::views::pairwise) {
    int fetching = 0;
    for (std::int64_t node = first; node < end; ++node) {
      const auto [row, column] = std::div(node - first, columns);
      const Rect cell{x + (pitch.x * static_cast<float>(column)),
                      area.y + (pitch.y * static_cast<float>(row)), pitch.x - gap.x,
                      pitch.y - gap.y};
      fetching += draw_cell(cluster, node, cell, colors);
      if (has_mouse && cell.inset(-1, -1).contains(ui.mouse())) {
        pointed = {node, cell};
      }
      if (const Happening* const now = cluster.happening;
          now != nullptr &&
          (now->attempt != nullptr ? now->attempt->node : now->incident->node) == node) {
        ui.outline(cell.inset(-1, -1), scene.theme.text, 2, 2);
      }
    }
    const float busy = std::min(1.0F, share(fetching, end - first));
    ui.fill(Rect{x, links.y + 3, rack_width * 0.88F, kLink - 5}.centered(
                1 + (busy * std::min(12.0F, rack_width / 2)), kLink - 5),
            fetching > 0 ? colors.copy : scene.theme.border);
    x += rack_width;
  }
  if (pointed) {
    point_at(cluster, pointed->first, pointed->second);
  }
}

}  // namespace mrscope::gui
