#pragma once

#include "core/engine/text_output.hpp"
#include "core/shuffle/map_output.hpp"

namespace mrscope {

/// Fetches this reducer's share of every map's output, merges it, and calls the job's reduce() for
/// each key. The part file goes into `part_folder`.
PartFile run_reduce_task(const TaskScope& scope, const FinishedMaps& maps,
                         const fs::path& part_folder);

}  // namespace mrscope
