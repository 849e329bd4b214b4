#include "core/cluster/topology.hpp"

#include <algorithm>
#include <random>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"

namespace mrscope {
namespace {

/// HDFS's rule: one copy anywhere, the second in another rack, the third in the second's rack. So
/// a block outlives a whole rack, and yet crosses between racks only once.
std::vector<std::int64_t> place_block(const Topology& cluster, std::int64_t copies,
                                      std::mt19937_64& random) {
  constexpr int kTries = 20;
  std::vector<std::int64_t> holders;
  for (int tries = 0; std::ssize(holders) < copies; ++tries) {
    auto node = static_cast<std::int64_t>(random() % cluster.nodes);
    if (holders.size() == 2 && tries < kTries) {
      const std::int64_t rack = cluster.rack_of(holders[1]);
      const std::int64_t first = ((rack * cluster.nodes) + cluster.racks - 1) / cluster.racks;
      node = std::min(first + (node % ((cluster.nodes / cluster.racks) + 1)), cluster.nodes - 1);
    }
    const bool is_beside_last =
        !holders.empty() && cluster.rack_of(node) == cluster.rack_of(holders.back());
    const bool suits =
        holders.size() == 1 ? !is_beside_last : holders.size() != 2 || is_beside_last;
    if (!std::ranges::contains(holders, node) && (suits || tries >= kTries)) {
      holders.push_back(node);
      tries = -1;
    }
  }
  return holders;
}

}  // namespace

Topology Topology::of_cluster(const Settings& settings, std::int64_t maps) {
  Topology cluster{.is_cluster = true};
  cluster.nodes = settings.nodes > 0 ? settings.nodes : std::max<std::int64_t>(settings.racks, 4);
  cluster.slots = settings.slots > 0 ? settings.slots : 2;
  cluster.racks = settings.racks > 0  ? settings.racks
                  : cluster.nodes < 4 ? 1
                                      : std::max<std::int64_t>((cluster.nodes + 39) / 40, 2);
  if (cluster.racks > cluster.nodes) {
    throw Refusal("{} cannot fill {}. Use fewer racks", counted(cluster.nodes, "node"),
                  counted(cluster.racks, "rack"));
  }
  std::mt19937_64 random(settings.seed);
  for (std::int64_t map = 0; map < maps; ++map) {
    cluster.replicas.push_back(
        place_block(cluster, std::min(settings.replication, cluster.nodes), random));
  }
  return cluster;
}

event::Locality Topology::distance(std::int64_t node, std::int64_t other) const {
  return node == other                     ? event::Locality::kNode
         : rack_of(node) == rack_of(other) ? event::Locality::kRack
                                           : event::Locality::kRemote;
}

}  // namespace mrscope
