#pragma once

#include "core/input/listing.hpp"
#include "core/job/partitioner.hpp"

namespace mrscope {

/// Keys that cut the map output into `ranges` of about the same size. This runs the job's mapper
/// over lines picked by `settings.seed` from all over the input.
std::vector<std::string> sample_boundaries(const Job& job, const Settings& settings,
                                           std::span<const InputFile> files, std::int64_t ranges);

/// The job's partitioner. Ranges are cut at a table's split keys if those are known, else by a
/// sample.
Partitioner make_partitioner(const Job& job, const Settings& settings,
                             std::span<const InputFile> files);

}  // namespace mrscope
