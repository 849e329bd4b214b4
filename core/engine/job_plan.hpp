#pragma once

#include "core/cluster/topology.hpp"
#include "core/engine/output_folder.hpp"
#include "core/input/splits.hpp"
#include "core/job/partitioner.hpp"
#include "core/trace/recorder.hpp"

namespace mrscope {

/// All that is settled before the first task starts.
struct JobPlan {
  /// Converts what is not UTF-8 into `scratch`, cuts the splits and picks the partitions. A job
  /// past a limit is a Refusal.
  JobPlan(const Job& job, const Settings& settings, std::vector<InputFile> listed,
          bool is_on_cluster, const fs::path& scratch, const std::atomic<bool>& stop);

  /// Starts a trace with the job, its input and its splits. Returns whether the input is small
  /// enough for the trace to hold it, and with it every record.
  bool record(Recorder& recorder) const;

  const Job& job;
  const Settings& settings;
  std::vector<InputFile> files;
  std::vector<Split> splits;
  Partitioner partitioner;
  std::vector<TaskId> tasks;
  /// How many work at once.
  std::int64_t threads;
  Topology topology;
};

void record_splits(std::span<const Split> splits, const Topology& topology, Recorder& recorder);

/// A sentence for each -D property that neither the engine nor the job reads.
std::vector<std::string> unhonoured_properties(const Job& job, const Settings& settings);

}  // namespace mrscope
