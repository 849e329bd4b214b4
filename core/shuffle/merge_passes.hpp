// Merging more segments than may be open at once, by the plan of Hadoop's Merger.
//
// With a factor of 10 and 14 segments, it does not merge 10 and then 5. It merges the 5 smallest,
// which leaves exactly 10 for the final merge and writes as little as can be twice.
#pragma once

#include <deque>
#include <memory>

#include "core/shuffle/ifile.hpp"
#include "core/shuffle/merger.hpp"

namespace mrscope {

/// A segment that waits to be merged.
struct MergeInput {
  /// Its number in the trace: the spill or the map that it came from, or a pass's output.
  std::int64_t id = 0;
  /// The lowest such spill or map in it. Of equal keys, the lowest rank comes first.
  std::int64_t rank = 0;
  /// Where it lies in the task's scratch file, unless it is held in memory.
  Segment segment;
  std::unique_ptr<IFileReader> in_memory;
};

using MergeInputs = std::deque<MergeInput>;

/// The merges of one partition in one task.
class MergePasses {
 public:
  /// Segments below `first_free_id` are spills or fetches.
  MergePasses(const TaskScope& scope, IFileWriter& scratch, std::int64_t partition,
              std::int64_t first_free_id)
      : scope_(scope), scratch_(scratch), partition_(partition), next_id_(first_free_id) {}

  /// Merges some of `queue` to disk until one merge can take the rest, and returns that rest.
  /// The first `in_memory` inputs are held in memory, and do not count against the factor.
  MergeInputs narrow_down(MergeInputs queue, std::size_t in_memory);

  /// One pass that writes to the scratch file.
  MergeInput merge_to_disk(MergeInputs inputs, event::MergeReason reason);

  /// One pass whose records `write` puts into a segment, which it returns.
  MergeInput merge(MergeInputs inputs, event::MergeReason reason, bool combined,
                   const std::function<Segment(RunSource&)>& write);

  /// The inputs as one sorted source.
  Merger open(MergeInputs inputs);

 private:
  const TaskScope& scope_;
  IFileWriter& scratch_;
  std::int64_t partition_;
  std::int64_t next_id_;
};

/// Smallest first. Those of equal size keep their order.
void sort_by_size(MergeInputs& inputs);

/// Writes all of `records` as one segment.
Segment write_segment(RunSource& records, IFileWriter& file);

}  // namespace mrscope
