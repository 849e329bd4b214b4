// How fast work goes when others want the same processors, disks and links. Each piece of work
// would run as fast as its scarcest resource allows. Where that asks more of a resource than it
// has, all who use it slow down in proportion.
#pragma once

#include "core/cluster/topology.hpp"
#include "core/simulator/model.hpp"

namespace mrscope {

/// What one phase of an attempt needs in all. Its parts overlap in time.
struct Work {
  double cpu_seconds = 0;
  // In bytes:
  double own_disk = 0;
  double other_disks = 0;  // spread evenly over the cluster
  double network = 0;
  double between_racks = 0;
  /// Seconds that nothing can shorten or stretch.
  double delay = 0;
};

/// Speeds are in whole pieces of work a second.
class Hardware {
 public:
  Hardware(const Model& model, const Topology& topology);

  /// With nothing else running. `slowness` stretches the node's own processors and disk.
  double speed_alone(const Work& work, double slowness) const;

  /// Starts a new round of ask(), after which granted() tells what each gets.
  void clear();
  void ask(const Work& work, std::int64_t node, double slowness, double speed);
  double granted(const Work& work, std::int64_t node, double speed) const;

 private:
  /// 1 is all that the resource can do.
  struct NodeLoad {
    double cpu = 0;
    double disk = 0;
    double network = 0;
  };

  const Topology& topology_;
  // Seconds of the resource for each unit of Work.
  double per_cpu_second_;
  double per_disk_byte_;
  double per_network_byte_;
  double per_rack_byte_;
  double per_backbone_byte_;

  std::vector<NodeLoad> nodes_;
  std::vector<double> racks_;
  double backbone_ = 0;
  double own_disks_ = 0;    // the mean of all nodes
  double other_disks_ = 0;  // what each node does for others
};

/// The seconds for one byte at a rate, of which 0 means no limit.
inline double per_byte(double rate) { return rate > 0 ? 1 / rate : 0; }

}  // namespace mrscope
