#pragma once

#include "core/replay/replay.hpp"

namespace mrscope {

/// The chain of attempts that set the job's length, in time order. Each waited for another: for its
/// thread, for an earlier attempt of its task, or as a reducer for the last map.
std::vector<const event::Attempt*> critical_path(const Replay& replay);

/// From the first start of a task of this kind to the last end.
Nanos time_in(const Replay& replay, TaskKind kind);

/// The reduce calls that had the most values, heaviest first.
std::vector<const event::HeavyKey*> heaviest_keys(const Replay& replay, std::size_t most);

}  // namespace mrscope
