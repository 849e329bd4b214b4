#include "core/engine/scheduler.hpp"

#include <catch2/catch_test_macros.hpp>

namespace mrscope {
namespace {

using enum Scheduler::Command::Kind;
using enum event::Outcome;
using Commands = std::vector<Scheduler::Command>;
using Ended = Scheduler::AttemptEnded;

const TaskId kMap0 = TaskId::map(0);
const TaskId kMap1 = TaskId::map(1);
const TaskId kReduce0 = TaskId::reduce(0);

TEST_CASE("No reduce starts before the last map has succeeded") {
  Scheduler scheduler({kMap0, kMap1, kReduce0}, 2);
  CHECK(scheduler.on(Scheduler::JobSubmitted{}) ==
        Commands{{kLaunch, kMap0, 0}, {kLaunch, kMap1, 1}});
  CHECK(scheduler.on(Ended{1, kSucceeded}) == Commands{{kCommitTask, kMap1, 1}});
  CHECK(scheduler.on(Ended{0, kSucceeded}) ==
        Commands{{kCommitTask, kMap0, 0}, {kLaunch, kReduce0, 0}});
  CHECK(scheduler.on(Ended{0, kSucceeded}) == Commands{{kCommitTask, kReduce0, 0}, {kCommitJob}});
}

TEST_CASE("A failed task kills the others, and the job aborts once they have ended") {
  Scheduler scheduler({kMap0, kMap1, kReduce0}, 2);
  scheduler.on(Scheduler::JobSubmitted{});
  CHECK(scheduler.on(Ended{0, kFailed}) == Commands{{kKill, kMap1, 1}});
  CHECK(scheduler.on(Ended{1, kSucceeded}) == Commands{{kAbortJob}});
  CHECK(scheduler.on(Scheduler::JobCancelled{}).empty());
}

}  // namespace
}  // namespace mrscope
