#pragma once

#include "core/replay/replay.hpp"
#include "core/replay/words.hpp"

namespace mrscope {

/// Two runs side by side: one that was pinned, and the current one.
struct Comparison {
  enum class Unit : std::uint8_t { kCount, kBytes, kTime };

  struct Figure {
    std::string label;
    std::int64_t pinned = 0;
    std::int64_t current = 0;
    Unit unit = Unit::kCount;
  };
  struct Setting {
    std::string label;
    std::string pinned;
    std::string current;
  };

  Comparison(const Replay& pinned, const Replay& current, const Words& words);

  std::vector<Setting> settings;
  std::vector<Figure> counters;
  std::vector<Figure> timings;
  std::vector<Figure> output_sizes;

  /// Whether both traces hold their output, so that the lines below are known.
  bool has_lines = false;
  /// In no matter which part file, each sorted.
  std::vector<std::string> only_in_pinned;
  std::vector<std::string> only_in_current;
};

}  // namespace mrscope
