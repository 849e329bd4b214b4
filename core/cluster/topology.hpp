// The machines of a cluster, and where the input lies on them.
#pragma once

#include <vector>

#include "core/job/settings.hpp"
#include "core/trace/cluster_events.hpp"

namespace mrscope {

/// A place for one running attempt. Slots are numbered through all nodes.
using Slot = std::int64_t;

struct Topology {
  /// The cluster that the settings ask for, with a block for each map.
  static Topology of_cluster(const Settings& settings, std::int64_t maps);
  /// No cluster: the threads of one machine.
  static Topology of_threads(std::int64_t threads) { return {.slots = threads}; }

  std::int64_t all_slots() const { return nodes * slots; }
  std::int64_t node_of(Slot slot) const { return slot / slots; }
  std::int64_t rack_of(std::int64_t node) const { return node * racks / nodes; }
  event::Locality distance(std::int64_t node, std::int64_t other) const;

  bool is_cluster = false;
  std::int64_t nodes = 1;
  std::int64_t slots = 1;  // of each node
  std::int64_t racks = 1;
  /// So many of a node's slots run only reducers, and the rest only maps. With 0, any runs either.
  std::int64_t reduce_slots = 0;
  /// For each map, the nodes that hold its block.
  std::vector<std::vector<std::int64_t>> replicas;
};

}  // namespace mrscope
