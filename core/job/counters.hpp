#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mrscope {

/// Hadoop's task counters, in the order that it prints them.
enum class Counter : std::uint8_t {
  kMapInputRecords,
  kMapOutputRecords,
  kMapOutputBytes,
  kMapOutputMaterializedBytes,
  kCombineInputRecords,
  kCombineOutputRecords,
  kReduceInputGroups,
  kReduceShuffleBytes,
  kReduceInputRecords,
  kReduceOutputRecords,
  kSpilledRecords,
  kShuffledMaps,
  kMergedMapOutputs,
};

struct CounterInfo {
  Counter counter;
  std::string_view name;
  std::string_view label;  // as Hadoop's console has it
  bool in_map_only_job = false;
};

inline constexpr auto kCounters = std::to_array<CounterInfo>({
    {Counter::kMapInputRecords, "MAP_INPUT_RECORDS", "Map input records", true},
    {Counter::kMapOutputRecords, "MAP_OUTPUT_RECORDS", "Map output records", true},
    {Counter::kMapOutputBytes, "MAP_OUTPUT_BYTES", "Map output bytes"},
    {Counter::kMapOutputMaterializedBytes, "MAP_OUTPUT_MATERIALIZED_BYTES",
     "Map output materialized bytes"},
    {Counter::kCombineInputRecords, "COMBINE_INPUT_RECORDS", "Combine input records"},
    {Counter::kCombineOutputRecords, "COMBINE_OUTPUT_RECORDS", "Combine output records"},
    {Counter::kReduceInputGroups, "REDUCE_INPUT_GROUPS", "Reduce input groups"},
    {Counter::kReduceShuffleBytes, "REDUCE_SHUFFLE_BYTES", "Reduce shuffle bytes"},
    {Counter::kReduceInputRecords, "REDUCE_INPUT_RECORDS", "Reduce input records"},
    {Counter::kReduceOutputRecords, "REDUCE_OUTPUT_RECORDS", "Reduce output records"},
    {Counter::kSpilledRecords, "SPILLED_RECORDS", "Spilled Records", true},
    {Counter::kShuffledMaps, "SHUFFLED_MAPS", "Shuffled Maps "},
    {Counter::kMergedMapOutputs, "MERGED_MAP_OUTPUTS", "Merged Map outputs", true},
});

/// Hadoop's counters, and those that a job names itself.
class Counters {
 public:
  using Own = std::map<std::string, std::int64_t, std::less<>>;

  std::int64_t& operator[](Counter counter) { return framework_[static_cast<int>(counter)]; }
  std::int64_t operator[](Counter counter) const { return framework_[static_cast<int>(counter)]; }

  /// A counter of either kind. One of the job's own starts at 0 when it is first named.
  std::int64_t& named(std::string_view name);
  std::optional<std::int64_t> find(std::string_view name) const;
  const Own& own() const { return own_; }

  Counters& operator+=(const Counters& other);
  bool operator==(const Counters&) const = default;

 private:
  std::array<std::int64_t, kCounters.size()> framework_{};
  Own own_;
};

/// The counters that Hadoop reports for a job with this many reducers.
std::vector<CounterInfo> reported_counters(std::int64_t reducers);

}  // namespace mrscope
