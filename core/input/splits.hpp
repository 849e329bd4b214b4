// A split is a range of bytes, cut with no regard for lines. line_reader.hpp mends the edges.
#pragma once

#include <span>
#include <vector>

#include "core/input/listing.hpp"
#include "core/job/settings.hpp"

namespace mrscope {

struct Split {
  std::size_t file = 0;
  std::int64_t start = 0;
  std::int64_t length = 0;
};

/// One split for each map task, in task order: longest first, as Hadoop numbers them.
std::vector<Split> plan_splits(std::span<const InputFile> files, const Settings& settings);

/// Of Hadoop's rule, which holds unless the settings ask for a number of mappers.
std::int64_t split_size(const Settings& settings);

}  // namespace mrscope
