#include "core/simulator/hardware.hpp"

#include <algorithm>

namespace mrscope {

Hardware::Hardware(const Model& model, const Topology& topology)
    : topology_(topology),
      per_cpu_second_(per_byte(model.cores)),
      per_disk_byte_(per_byte(model.disk_rate)),
      per_network_byte_(per_byte(model.network_rate)),
      per_rack_byte_(per_byte(model.rack_rate)),
      per_backbone_byte_(per_byte(model.backbone_rate)),
      nodes_(topology.nodes),
      racks_(topology.racks) {}

double Hardware::speed_alone(const Work& work, double slowness) const {
  constexpr double kInstant = 1e-9;
  return 1 / std::max({work.cpu_seconds * slowness, work.own_disk * per_disk_byte_ * slowness,
                       work.network * per_network_byte_, work.delay, kInstant});
}

void Hardware::clear() {
  std::ranges::fill(nodes_, NodeLoad());
  std::ranges::fill(racks_, 0);
  backbone_ = own_disks_ = other_disks_ = 0;
}

void Hardware::ask(const Work& work, std::int64_t node, double slowness, double speed) {
  const double disk_share = speed * per_disk_byte_ / static_cast<double>(topology_.nodes);
  NodeLoad& load = nodes_[node];
  load.cpu += speed * work.cpu_seconds * slowness * per_cpu_second_;
  load.disk += speed * work.own_disk * slowness * per_disk_byte_;
  load.network += speed * work.network * per_network_byte_;
  racks_[topology_.rack_of(node)] += speed * work.between_racks * per_rack_byte_;
  backbone_ += speed * work.between_racks * per_backbone_byte_;
  own_disks_ += work.own_disk * disk_share;
  other_disks_ += work.other_disks * disk_share;
}

double Hardware::granted(const Work& work, std::int64_t node, double speed) const {
  const auto if_used = [](double amount, double load) { return amount > 0 ? load : 0; };
  const NodeLoad& load = nodes_[node];
  return speed / std::max({1.0, if_used(work.cpu_seconds, load.cpu),
                           if_used(work.own_disk, load.disk + other_disks_),
                           if_used(work.other_disks, own_disks_ + other_disks_),
                           if_used(work.network, load.network),
                           if_used(work.between_racks,
                                   std::max(racks_[topology_.rack_of(node)], backbone_))});
}

}  // namespace mrscope
