// The parts of the Cluster view. A few nodes get a card each, and thousands a cell each.
#pragma once

#include "core/replay/cluster_state.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

/// The cluster at the moment that is shown.
struct ClusterScene {
  ClusterScene(Scene& shown, const ClusterState& cluster);

  std::span<const event::Node> nodes() const { return scene.trace.all<event::Node>(); }
  ClusterState::Health health(std::int64_t node) const { return state.health(node, time); }
  /// The attempt that runs in a slot, or ran there last.
  const event::Attempt* latest(std::int64_t slot) const {
    return latest_in(scene.replay.lane(slot), time);
  }
  bool runs(const event::Attempt* attempt) const {
    return attempt != nullptr && attempt->end > time;
  }
  float progress(const event::Attempt& attempt) const {
    return progress_at(scene.trace, attempt, progress_time);
  }

  Scene& scene;
  const ClusterState& state;
  Nanos time;
  /// Behind `time` while a step is in motion, so that bars grow smoothly.
  Nanos progress_time;
  /// That of this step, on the story's clock.
  const Happening* happening;

  /// What the user has clicked in this frame.
  struct Target {
    std::int64_t node = 0;
    const event::Attempt* attempt = nullptr;
  };
  std::optional<Target> clicked;
};

/// The first node of each rack, and then the number of nodes.
std::vector<std::int64_t> rack_edges(const Trace& trace);

/// False, with nothing drawn, if the cards would be too small to read.
bool draw_node_cards(ClusterScene& cluster, Rect area, std::span<const std::int64_t> racks);
void draw_node_grid(ClusterScene& cluster, Rect area, std::span<const std::int64_t> racks);

/// "dead", "4× slower", or nothing.
std::string health_text(const ClusterState::Health& health, const Words& words);

/// Nodes, slots, backups, chaos, and a chip for each fault.
void draw_cluster_settings(Scene& scene, Rect bar);
/// What can be done to a node or an attempt. Each choice forks the run.
std::vector<MenuItem> fault_menu(const ClusterScene& cluster, ClusterScene::Target target);

}  // namespace mrscope::gui
