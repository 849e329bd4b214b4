#include "core/simulator/phase_work.hpp"

namespace mrscope {
namespace {

using event::Locality, event::PhaseName;

/// As HDFS does it: one copy on the node's own disk, and the rest down a chain to another rack.
Work writing(const Model& model, const Topology& topology, double bytes) {
  const double others = std::min(model.output_copies, static_cast<double>(topology.nodes)) - 1;
  return {.own_disk = bytes,
          .other_disks = bytes * others,
          .network = others > 0 ? bytes : 0,
          .between_racks = others > 0 && topology.racks > 1 ? bytes : 0};
}

double elsewhere(std::int64_t places) { return 1 - (1 / static_cast<double>(places)); }

}  // namespace

std::vector<PhaseWork> phases_of_map(const Model& model, const Topology& topology, double bytes,
                                     Locality locality, bool has_reducers) {
  const double from_afar = locality == Locality::kNode ? 0 : bytes;
  const Work reading{.cpu_seconds = bytes * per_byte(model.map_rate),
                     .own_disk = bytes - from_afar,
                     .other_disks = from_afar,
                     .network = from_afar,
                     .between_racks = locality == Locality::kRemote ? bytes : 0};
  const double output = bytes * model.map_output;
  Work spilling = has_reducers ? Work{.own_disk = output} : writing(model, topology, output);
  spilling.cpu_seconds = output * per_byte(model.spill_rate);
  return {{.work = {.delay = model.task_startup}},
          {.name = PhaseName::kMap, .work = reading, .progress = 2.0 / 3, .input = bytes},
          {.name = PhaseName::kSort,
           .work = spilling,
           .progress = 1,
           .output = has_reducers ? 0 : output}};
}

std::vector<PhaseWork> phases_of_reducer(const Model& model, const Topology& topology,
                                         double bytes) {
  const Work copying{.cpu_seconds = bytes * per_byte(model.copy_rate),
                     .own_disk = bytes,
                     .other_disks = bytes,
                     .network = bytes * elsewhere(topology.nodes),
                     .between_racks = bytes * elsewhere(topology.racks)};
  const Work merging{.cpu_seconds = bytes * per_byte(model.merge_rate), .own_disk = bytes};
  const double output = bytes * model.reduce_output;
  Work reducing = writing(model, topology, output);
  reducing.cpu_seconds = bytes * per_byte(model.reduce_rate);
  return {{.work = {.delay = model.task_startup}},
          {.name = PhaseName::kCopy, .work = copying, .progress = 1.0 / 3, .shuffle = bytes},
          {.name = PhaseName::kSort, .work = merging, .progress = 2.0 / 3},
          {.name = PhaseName::kReduce, .work = reducing, .progress = 1, .output = output}};
}

}  // namespace mrscope
