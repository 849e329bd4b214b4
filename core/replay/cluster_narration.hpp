#pragma once

#include "core/replay/narration.hpp"

namespace mrscope {

Narration narrate_happening(const Replay& replay, const Happening& happening, const Words& words);

/// "map 2", or "map 2, attempt 1" where the task has several.
std::string attempt_name(const Trace& trace, const event::Attempt& attempt, const Words& words);
/// "Simulated" or "Job history". Nothing for a real run.
std::string origin_text(const Trace& trace, const Words& words);
/// "node 2", or the name of a real cluster's machine.
std::string node_name(const Trace& trace, std::int64_t node, const Words& words);
std::string rack_name(const Trace& trace, std::int64_t node, const Words& words);

}  // namespace mrscope
