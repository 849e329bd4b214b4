// The reduce side of the shuffle: one fetch from every map, merged into one sorted source. These
// are the rules of Hadoop's MergeManagerImpl. Hadoop merges segments in whatever order they
// arrive. Here one that comes early waits on disk for its turn, so that every run makes the same
// merges, however its maps end.
#pragma once

#include "core/shuffle/map_output.hpp"
#include "core/shuffle/merge_passes.hpp"

namespace mrscope {

class Fetcher {
 public:
  Fetcher(const TaskScope& scope, std::int64_t maps);
  /// Removes what it fetched to disk.
  ~Fetcher();

  /// Copies this reducer's segment of every map's output, to memory or to disk. On a cluster it
  /// waits for the maps that have not finished. Returns how many records that makes.
  std::int64_t fetch_all(const FinishedMaps& maps);

  /// After the last fetch: all records, sorted. It reads from this object's scratch file.
  Merger finish();

 private:
  /// False if the output is not there, as its node has died.
  bool fetch(std::int64_t map, const MapOutput& output);
  bool has(std::int64_t map) const { return map < next_in_turn_ || early_.contains(map); }
  bool goes_to_disk(const Segment& segment) const;
  void take_in_turn(const File& file, const Segment& segment);
  void merge_if_due(const Segment& newest);
  void merge_memory(event::MergeReason reason);
  void merge_disk_if_crowded();

  const TaskScope& scope_;
  std::int64_t largest_in_memory_;
  std::int64_t merge_threshold_;
  IFileWriter scratch_;
  MergePasses passes_;
  MergeInputs in_memory_;
  std::int64_t bytes_in_memory_ = 0;
  MergeInputs on_disk_;
  std::int64_t records_ = 0;
  std::int64_t next_in_turn_ = 0;
  std::optional<IFileWriter> early_file_;
  std::map<std::int64_t, Segment> early_;  // by map
};

}  // namespace mrscope
