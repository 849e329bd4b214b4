#pragma once

#include "core/replay/replay.hpp"
#include "core/replay/words.hpp"

namespace mrscope {

struct Narration {
  /// What happens.
  std::string headline;
  /// Why, or what follows from it.
  std::string explanation;
};

/// Every figure in it is the trace's.
Narration narrate(const Replay& replay, const Moment& moment, const Words& words);

/// The function of the job that a step runs: "map", "combine", "reduce", or none.
std::string_view running_function(const Replay& replay, const Step& step);

}  // namespace mrscope
