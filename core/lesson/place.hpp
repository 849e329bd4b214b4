// A step of the story, named by what it means: "the first spill of map 0", "the end of shuffle".
// Such a name still holds when a change of input or settings renumbers every step.
#pragma once

#include "core/replay/replay.hpp"

namespace mrscope {

/// A phrase that names no kind of place is a Refusal. One that this run does not have is Absent.
std::int64_t find_place(const Replay& replay, std::string_view phrase);

/// "map 2" or "reducer 0". It throws in the same way.
TaskId find_task(const Replay& replay, std::string_view phrase);

}  // namespace mrscope
