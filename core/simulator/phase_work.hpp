// What each phase of a simulated attempt has to do, by the model.
#pragma once

#include <array>

#include "core/simulator/hardware.hpp"
#include "core/trace/events.hpp"

namespace mrscope {

struct PhaseWork {
  /// Not set for the start-up.
  std::optional<event::PhaseName> name;
  Work work;
  /// The attempt's progress at its end.
  double progress = 0;
  // What it adds to the plots, in bytes.
  double input = 0;
  double shuffle = 0;
  double output = 0;
};

std::vector<PhaseWork> phases_of_map(const Model& model, const Topology& topology, double bytes,
                                     event::Locality locality, bool has_reducers);
/// `bytes` is its share of all map output.
std::vector<PhaseWork> phases_of_reducer(const Model& model, const Topology& topology,
                                         double bytes);

}  // namespace mrscope
