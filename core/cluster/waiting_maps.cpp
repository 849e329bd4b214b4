#include "core/cluster/waiting_maps.hpp"

#include <ranges>

namespace mrscope {

using event::Locality;

WaitingMaps::WaitingMaps(const Topology& topology, std::span<const TaskId> tasks)
    : topology_(topology), on_node_(topology.nodes), in_rack_(topology.racks) {
  for (const TaskId task : tasks | std::views::reverse | std::views::filter(&TaskId::is_map)) {
    anywhere_.push_back(task.index);
    if (topology.is_cluster) {
      for (const std::int64_t node : topology.replicas[task.index]) {
        on_node_[node].push_back(task.index);
        in_rack_[topology.rack_of(node)].push_back(task.index);
      }
    }
  }
  count_ = std::ssize(anywhere_);
  is_taken_.resize(empty() ? 0 : anywhere_.front() + 1);
}

std::vector<std::int64_t>& WaitingMaps::list_of(std::int64_t node, Locality locality) {
  return locality == Locality::kNode   ? on_node_[node]
         : locality == Locality::kRack ? in_rack_[topology_.rack_of(node)]
                                       : anywhere_;
}

bool WaitingMaps::has_near(std::int64_t node, Locality locality) {
  std::vector<std::int64_t>& maps = list_of(node, locality);
  while (!maps.empty() && is_taken_[maps.back()]) {
    maps.pop_back();
  }
  return !maps.empty();
}

std::int64_t WaitingMaps::take_for(std::int64_t node) {
  constexpr std::array kNearestFirst{Locality::kNode, Locality::kRack, Locality::kRemote};
  const Locality nearest = *std::ranges::find_if(
      kNearestFirst, [&](Locality locality) { return has_near(node, locality); });
  const std::int64_t map = list_of(node, nearest).back();
  is_taken_[map] = true;
  --count_;
  return map;
}

}  // namespace mrscope
