// The two ways to drive the master with real threads, one for each slot. Both return once the job
// has an outcome. `keep_going` is called on the caller's thread some twenty times a second, and
// false cancels the job.
#pragma once

#include <functional>

#include "core/cluster/master.hpp"
#include "core/engine/task_runner.hpp"

namespace mrscope {

constexpr std::chrono::milliseconds kWatchEvery(50);

/// With no cluster, each thread runs as fast as it can.
void run_on_threads(Master& master, TaskRunner& tasks, std::int64_t slots,
                    const std::function<bool()>& keep_going);

/// On a cluster, all keep step with its heartbeats, and `at_once` of them work at the same time.
void run_in_lockstep(Master& master, TaskRunner& tasks, std::int64_t slots, std::int64_t at_once,
                     const std::function<bool()>& keep_going);

}  // namespace mrscope
