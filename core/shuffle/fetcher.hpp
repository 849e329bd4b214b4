// The reduce side of the shuffle: one fetch from every map, merged into one sorted source. These
// are the rules of Hadoop's MergeManagerImpl. Hadoop fetches in whatever order maps end; here it is
// map order, so that every run makes the same merges.
#pragma once

#include "core/shuffle/map_output.hpp"
#include "core/shuffle/merge_passes.hpp"

namespace mrscope {

class Fetcher {
 public:
  Fetcher(const TaskScope& scope, std::int64_t maps);
  /// Removes what it fetched to disk.
  ~Fetcher();

  /// Copies this reducer's segment of one map's output, to memory or to disk. Returns how many
  /// records it has.
  std::int64_t fetch(std::int64_t map, const MapOutput& output);

  /// After the last fetch: all records, sorted. It reads from this object's scratch file.
  Merger finish();

 private:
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
};

}  // namespace mrscope
