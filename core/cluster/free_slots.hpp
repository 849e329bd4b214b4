#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>

#include "core/cluster/topology.hpp"

namespace mrscope {

/// The slots in which nothing runs. It offers those of the least busy node first, which spreads a
/// job over the cluster.
class FreeSlots {
 public:
  using NodeTest = std::function<bool(std::int64_t node)>;

  explicit FreeSlots(const Topology& topology);

  /// One for this kind of task, on a node that `suits`, or on any.
  std::optional<Slot> take(TaskKind kind, const NodeTest& suits = nullptr);
  void give_back(Slot slot);

  /// A node that is not alive offers none.
  void set_alive(std::int64_t node, bool is_alive);
  std::int64_t live_nodes() const { return live_nodes_; }

 private:
  std::optional<Slot> free_on(std::int64_t node, TaskKind kind) const;
  /// Keeps the node in its place in `offering_` through a change.
  void change(std::int64_t node, const std::function<void()>& apply);

  const Topology& topology_;
  std::vector<bool> is_taken_;       // by slot
  std::vector<std::int64_t> taken_;  // by node
  std::vector<bool> is_alive_;       // by node
  std::int64_t live_nodes_ = 0;
  /// By kind of task: how busy each node is that has a free slot, and the node.
  std::array<std::set<std::pair<std::int64_t, std::int64_t>>, 2> offering_;
};

}  // namespace mrscope
