#pragma once

#include <optional>

#include "core/cluster/topology.hpp"

namespace mrscope {

/// The maps that have not yet had an attempt, listed by where their input lies. Moving a task to
/// its block costs less than moving the block.
class WaitingMaps {
 public:
  WaitingMaps(const Topology& topology, std::span<const TaskId> tasks);

  bool empty() const { return count_ == 0; }
  /// Whether any is at least as near to the node as that.
  bool has_near(std::int64_t node, event::Locality locality);
  /// The nearest, and of those the first. There is one.
  std::int64_t take_for(std::int64_t node);

 private:
  /// Last map first. One that was taken stays until it comes to the end of the list.
  std::vector<std::int64_t>& list_of(std::int64_t node, event::Locality locality);

  const Topology& topology_;
  std::vector<std::vector<std::int64_t>> on_node_;
  std::vector<std::vector<std::int64_t>> in_rack_;
  std::vector<std::int64_t> anywhere_;
  std::vector<bool> is_taken_;
  std::int64_t count_ = 0;
};

}  // namespace mrscope
