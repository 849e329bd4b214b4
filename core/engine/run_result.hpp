#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/file.hpp"
#include "core/cluster/cluster_result.hpp"
#include "core/trace/events.hpp"
#include "core/trace/table_bytes.hpp"

namespace mrscope {

/// What a run came to. It is known with no trace too.
struct RunResult {
  struct Task {
    TaskId id;
    std::int64_t thread = 0;
    Nanos start = 0;
    Nanos end = 0;
    Counters counters;
    // Of a map:
    fs::path file;
    std::int64_t split_start = 0;
    std::int64_t split_length = 0;
    std::int64_t spills = 0;
    /// What its code printed.
    std::string log;
  };

  struct Table {
    std::string name;
    bool is_bulk = false;
    bool existed = false;
    /// Whether all of this run's rows are in the store, and if not, whether some may be.
    bool is_loaded = false;
    bool has_puts_in_store = false;
    std::int64_t regions = 0;
    TableBytes written;
  };

  std::string job;
  event::Outcome outcome = event::Outcome::kFailed;
  std::string error;
  /// Sentences about the input and the settings that the user should see.
  std::vector<std::string> notes;

  std::int64_t maps = 0;
  std::int64_t reducers = 0;
  std::int64_t threads = 0;
  Nanos duration = 0;
  /// Those that succeeded, maps first.
  std::vector<Task> tasks;
  Counters counters;

  std::int64_t blank_lines = 0;
  /// Of a run on a cluster.
  std::optional<ClusterResult> cluster;
  /// Of a simulation, whose times are all simulated. A real run has none.
  std::vector<event::Rate> rates;
  /// Of a table job.
  std::optional<Table> table;

  /// Empty if there is none.
  fs::path trace_file;
  fs::path rejected_file;

  bool succeeded() const { return outcome == event::Outcome::kSucceeded; }
  /// Its text is this result's.
  event::JobEnd end_event(Nanos time) const {
    return {time, outcome, error, event::listed(counters), {notes.begin(), notes.end()}};
  }
  /// The maps by file name and then by start, as a report lists them.
  std::vector<const Task*> maps_in_file_order() const;
};

/// The JSON that --report writes.
std::string report_json(const RunResult& result);

}  // namespace mrscope
