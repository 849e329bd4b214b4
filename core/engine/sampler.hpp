#pragma once

#include "core/input/listing.hpp"
#include "core/job/partitioner.hpp"

namespace mrscope {

/// The job's partitioner. For a job that partitions by range, this runs its mapper over lines
/// picked by `settings.seed` from all over the input, and takes the boundaries from their keys.
Partitioner make_partitioner(const Job& job, const Settings& settings,
                             std::span<const InputFile> files);

}  // namespace mrscope
