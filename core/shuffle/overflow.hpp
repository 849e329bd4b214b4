// Keeps the sort buffer within its size. Short keys that never repeat take more memory here than
// in Hadoop, so the buffer can be full before Hadoop's rule calls for a spill. What it holds is
// then sorted and set aside on disk, and merged back in at the spill. No counter or event shows
// this.
#pragma once

#include <optional>
#include <vector>

#include "core/shuffle/ifile.hpp"
#include "core/shuffle/sort_buffer.hpp"

namespace mrscope {

class Overflow {
 public:
  Overflow(const TaskScope& scope, SortBuffer& buffer) : scope_(scope), buffer_(buffer) {}

  /// Empties the buffer if it has outgrown its size.
  void relieve_buffer();
  /// In place of the sorted buffer's own partition(), with what was set aside merged in. Null if
  /// the partition has no record.
  std::unique_ptr<RunSource> partition(std::int64_t index);
  void clear();

 private:
  const TaskScope& scope_;
  SortBuffer& buffer_;
  std::optional<IFileWriter> file_;
  /// One for each partition, each time that the buffer was emptied.
  std::vector<Segment> segments_;
};

}  // namespace mrscope
