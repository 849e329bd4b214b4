#include "core/cluster/free_slots.hpp"

namespace mrscope {

FreeSlots::FreeSlots(const Topology& topology)
    : topology_(topology),
      is_taken_(topology.all_slots()),
      taken_(topology.nodes),
      is_alive_(topology.nodes) {
  for (std::int64_t node = 0; node < topology.nodes; ++node) {
    set_alive(node, true);
  }
}

std::optional<Slot> FreeSlots::take(TaskKind kind, const NodeTest& suits) {
  for (const auto& [busy, offered] : offering_[static_cast<int>(kind)]) {
    if (const std::int64_t node = offered; !suits || suits(node)) {
      const Slot slot = free_on(node, kind).value();
      change(node, [&] {
        is_taken_[slot] = true;
        ++taken_[node];
      });
      return slot;
    }
  }
  return std::nullopt;
}

void FreeSlots::give_back(Slot slot) {
  const std::int64_t node = topology_.node_of(slot);
  change(node, [&] {
    is_taken_[slot] = false;
    --taken_[node];
  });
}

void FreeSlots::set_alive(std::int64_t node, bool is_alive) {
  live_nodes_ += (is_alive ? 1 : 0) - (is_alive_[node] ? 1 : 0);
  change(node, [&] { is_alive_[node] = is_alive; });
}

std::optional<Slot> FreeSlots::free_on(std::int64_t node, TaskKind kind) const {
  const std::int64_t map_slots = topology_.slots - topology_.reduce_slots;
  const bool is_apart = kind == TaskKind::kReduce && topology_.reduce_slots > 0;
  for (std::int64_t at = is_apart ? map_slots : 0; at < (is_apart ? topology_.slots : map_slots);
       ++at) {
    if (const Slot slot = (node * topology_.slots) + at; !is_taken_[slot]) {
      return slot;
    }
  }
  return std::nullopt;
}

void FreeSlots::change(std::int64_t node, const std::function<void()>& apply) {
  for (auto& nodes : offering_) {
    nodes.erase({taken_[node], node});
  }
  apply();
  for (const TaskKind kind : {TaskKind::kMap, TaskKind::kReduce}) {
    if (is_alive_[node] && free_on(node, kind)) {
      offering_[static_cast<int>(kind)].emplace(taken_[node], node);
    }
  }
}

}  // namespace mrscope
