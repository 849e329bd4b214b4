// What a simulation assumes of the machines and of the job. docs/simulate.md lists the keys, which
// a Settings holds as the properties simulate.KEY.
#pragma once

#include <vector>

#include "core/job/settings.hpp"

namespace mrscope {

/// What Settings::job is for a simulation.
constexpr std::string_view kSimulatedJob = "simulation";
constexpr std::string_view kModelPrefix = "simulate.";
constexpr std::string_view kFromTrace = "from_trace";

inline bool is_simulation(const Settings& settings) { return settings.job == kSimulatedJob; }

/// Rates are bytes a second, and 0 means no limit.
struct Model {
  /// With from_trace, the job's costs are measured there, unless the settings state them.
  static Model of(const Settings& settings);

  /// A key or value that is not valid is a Refusal.
  void set(std::string_view name, std::string_view value);
  /// Puts all of it into the properties, so that no trace is needed to make it again.
  void write_to(Settings& settings) const;

  // Of each node. With 0 cores, each slot has its own.
  double cores = 0;
  double reduce_slots = 0;
  double disk_rate = 100 * kMiB;
  double network_rate = 125e6;
  // Shared by all that one rack's tasks send to or fetch from other racks, and by that of all
  // racks.
  double rack_rate = 0;
  double backbone_rate = 0;

  double input = 0;
  // What one core gets through, of the bytes that go into each phase.
  double map_rate = 50 * kMiB;
  double spill_rate = 0;
  double copy_rate = 0;
  double merge_rate = 0;
  double reduce_rate = 50 * kMiB;
  // Bytes out for each byte in.
  double map_output = 1;
  double reduce_output = 1;
  double output_copies = 3;
  // In seconds.
  double task_startup = 1;
  double job_startup = 0;
  double job_cleanup = 0;
  /// An attempt needs up to this share more or less processor time than the mean.
  double spread = 0.1;
};

}  // namespace mrscope
