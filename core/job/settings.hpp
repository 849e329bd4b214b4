// Everything that can be set for a run. The command line, scenarios, traces and the window all
// go through the one table of options here, and so through one validation.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.hpp"
#include "core/job/table_thresholds.hpp"

namespace mrscope {

struct Settings {
  std::string job;
  std::vector<std::string> inputs;
  std::string output;

  /// Exactly this many splits. 0 leaves it to Hadoop's split rule.
  std::int64_t mappers = 0;
  /// 0 makes a map-only job.
  std::int64_t reducers = 1;
  /// 0 means one for each core.
  std::int64_t threads = 0;
  /// Unset, the job decides.
  std::optional<bool> combiner;
  /// Of input without a byte-order mark. Empty means UTF-8.
  std::string encoding;
  bool recursive = false;

  std::int64_t split_min_bytes = 1;
  std::int64_t split_max_bytes = INT64_MAX;
  std::int64_t block_bytes = 32 * kMiB;

  /// The sort buffer. A larger one spills less often, and each running map has its own.
  std::int64_t buffer_bytes = 100 * kMiB;
  float spill_fraction = 0.80F;
  /// How many segments one merge pass reads at once.
  std::int64_t merge_factor = 10;
  /// From this many spills on, the combiner runs again in a map's final merge.
  std::int64_t combine_min_spills = 3;

  std::int64_t reduce_memory_bytes = 100 * kMiB;
  /// The share of that which holds fetched segments.
  float shuffle_fraction = 0.70F;
  /// A segment over this share of the shuffle's memory is fetched straight to disk.
  float shuffle_segment_fraction = 0.25F;
  /// At this share of the shuffle's memory, what it holds is merged to disk.
  float shuffle_merge_fraction = 0.66F;

  std::string separator = "\t";
  /// Picks the lines that a range partitioner samples.
  std::int64_t seed = 1;
  /// The order of a key's values: 0 as they arrive, 1 reversed, any other shuffled with that seed.
  std::int64_t value_order = 0;
  /// Properties that the engine does not know. A job may.
  std::map<std::string, std::string, std::less<>> properties;

  /// Of a table job. Empty means the job's own table.
  std::string table;
  /// A new table's regions: this many, cut by a sample of the input, or cut at these keys.
  std::int64_t regions = 0;
  std::string split_keys;
  /// Of each column, that a new table keeps.
  std::int64_t versions = 1;
  std::int64_t flush_bytes = TableThresholds().flush_bytes;
  std::int64_t compaction_files = TableThresholds().compaction_files;
  std::int64_t region_bytes = TableThresholds().region_bytes;
  std::int64_t hfile_block_bytes = TableThresholds().hfile_block_bytes;
  /// Of every cell that the run writes. The engine sets it.
  std::int64_t timestamp = 0;

  /// Any of these, or any fault, puts the run on a cluster. 0 leaves the number to Topology.
  std::int64_t nodes = 0;
  std::int64_t slots = 0;
  std::int64_t racks = 0;
  std::int64_t replication = 3;
  /// Failures that end the job. 0 means 4 on a cluster and 1 without, as in Hadoop's local runner.
  std::int64_t map_attempts = 0;
  std::int64_t reduce_attempts = 0;
  /// The share of the maps that must have finished before reducers start to fetch.
  float slow_start = 0.05F;
  /// Whether a straggler gets a backup attempt, and how long the next one waits after that.
  bool backups = true;
  std::optional<bool> map_backups;
  std::optional<bool> reduce_backups;
  std::int64_t backup_pause_ms = 15'000;
  /// How long a node may be silent before it counts as lost. A heartbeat stands for a second.
  std::int64_t node_expiry_ms = 5'000;

  /// Lists with commas between, in the notation of faults.hpp.
  std::string fail;
  std::string slow;
  std::string kill;
  std::string restart;
  /// The seed of more faults, picked at random.
  std::optional<std::int64_t> chaos;

  bool overwrite = false;
  bool append = false;
  bool no_trace = false;
  /// Empty means _trace.mrt in the output folder.
  std::string trace;
  std::string report;

  /// Sets an option by its own name or by a Hadoop property's; any other name goes to
  /// `properties`. A value that is not valid is a Refusal.
  void set(std::string_view name, std::string_view value);

  /// Adds to an option that is a list.
  void add(std::string_view name, std::string_view value);

  /// For -D: the same, but for Hadoop's names only, so that -D reducers=3 is not taken as a flag.
  void set_property(std::string_view name, std::string_view value);

  /// The names and values that set() would take to make a run like this one from the defaults.
  std::vector<std::pair<std::string, std::string>> changes() const;

  bool has_faults() const {
    return chaos || !fail.empty() || !slow.empty() || !kill.empty() || !restart.empty();
  }
  bool is_on_cluster() const { return nodes > 0 || slots > 0 || racks > 0 || has_faults(); }

  /// Takes back all that puts the run on one.
  void leave_cluster();

  TableThresholds table_thresholds() const {
    return {flush_bytes, compaction_files, region_bytes, hfile_block_bytes};
  }

  bool operator==(const Settings&) const = default;
};

struct Option {
  enum class Kind : std::uint8_t {
    kFlag,      // --name VALUE, and a scenario's key
    kList,      // the same, but the flag may be repeated and the key may have a list
    kSwitch,    // --name or --no-name, and a scenario's key that is true or false
    kProperty,  // -D name=VALUE alone
  };

  Kind kind;
  /// Its own name first, then the Hadoop properties that set the same.
  std::vector<std::string_view> names;
  std::string_view value_name;
  std::string_view help;
  /// Returns what a valid value looks like if this one is not, else nothing.
  std::function<std::optional<std::string>(Settings&, std::string_view)> parse;
  /// Not set for options that only say where results go.
  std::function<std::string(const Settings&)> show;
};

std::span<const Option> options();
/// By any of its names. Null if there is none.
const Option* find_option(std::string_view name);

}  // namespace mrscope
