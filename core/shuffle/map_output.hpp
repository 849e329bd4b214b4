// What a finished map leaves for the reducers: one IFile with a segment for each of them, and
// behind it an index that has the four fields of each Segment as 8-byte numbers.
#pragma once

#include <span>
#include <vector>

#include "core/shuffle/ifile.hpp"

namespace mrscope {

struct MapOutput {
  fs::path path;
  std::int64_t index_offset = 0;
  /// Of all its segments, as Hadoop writes them.
  std::int64_t bytes = 0;

  /// Ends `file`, which holds `segments`, with their index.
  static MapOutput finish(File& file, std::span<const Segment> segments);

  /// Looks a partition up in `file`, which is `path`, opened.
  Segment segment(const File& file, std::int64_t partition) const;
};

/// What the scheduler tells reducers of the maps.
struct FinishedMaps {
  /// By map. One that has not finished, or was given up, has no path.
  std::vector<MapOutput> outputs;
  /// The maps, in the order that they finished. One that ran again is here again.
  std::vector<std::int64_t> news;
  /// By map: the reducers that have yet to fetch it, after which its file can go. Empty where a
  /// reducer may have another attempt.
  mutable std::vector<std::atomic<std::int64_t>> fetches_left;
};

}  // namespace mrscope
