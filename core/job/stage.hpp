#pragma once

#include <cstdint>

#include "core/base/enum_names.hpp"

namespace mrscope {

/// A spill that a full buffer forces belongs to the map stage. The spill stage has each map's last.
enum class Stage : std::uint8_t { kSplit, kMap, kSpill, kMerge, kShuffle, kReduce, kCommit };

constexpr auto names_of(Stage /*unused*/) {
  return std::to_array<std::string_view>(
      {"split", "map", "spill", "merge", "shuffle", "reduce", "commit"});
}
constexpr int kStages = names_of(Stage()).size();

}  // namespace mrscope
