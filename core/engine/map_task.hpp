#pragma once

#include "core/engine/remarks.hpp"
#include "core/engine/text_output.hpp"
#include "core/input/splits.hpp"
#include "core/shuffle/map_output.hpp"
#include "core/shuffle/sort_buffer.hpp"

namespace mrscope {

struct MapResult {
  /// For the reducers, or in a map-only job:
  MapOutput output;
  std::optional<PartFile> part;
  std::int64_t spills = 0;
  SplitRemarks remarks;
};

/// Calls the job's map() for each line of a split. A map-only job writes into `part_folder`.
MapResult run_map_task(const TaskScope& scope, const InputFile& file, const Split& split,
                       SortBuffer& buffer, const fs::path& part_folder);

}  // namespace mrscope
