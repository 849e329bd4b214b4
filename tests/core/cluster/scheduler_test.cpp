#include "core/cluster/scheduler.hpp"

#include <catch2/catch_test_macros.hpp>

namespace mrscope {
namespace {

using enum Scheduler::Command::Kind;
using enum event::Outcome;
using event::Cause, event::Killer;
using Commands = std::vector<Scheduler::Command>;
using Ended = Scheduler::AttemptEnded;

const TaskId kMap0 = TaskId::map(0);
const TaskId kMap1 = TaskId::map(1);
const TaskId kReduce0 = TaskId::reduce(0);

Scheduler::Command killing(TaskId task, Slot slot, Killer killer) {
  return {.kind = kKill, .task = task, .slot = slot, .killer = killer};
}

/// Two maps and a reducer.
struct Job {
  Commands heartbeat(double now = 0) { return scheduler.on(Scheduler::Heartbeat{progress}, now); }

  Topology topology;
  Scheduler::Rules rules = Scheduler::Rules::of({}, topology.is_cluster);
  std::vector<float> progress = std::vector<float>(topology.all_slots());
  Scheduler scheduler{std::array{kMap0, kMap1, kReduce0}, topology, rules};
};

/// One slot on each, with map 0's block on the last and map 1's on the first.
Topology nodes(std::int64_t count) {
  return {.is_cluster = true, .nodes = count, .replicas = {{count - 1}, {0}}};
}

TEST_CASE("With no cluster, no reduce starts before the last map has succeeded") {
  Job job{Topology::of_threads(2)};
  CHECK(job.heartbeat() == Commands{{kLaunch, kMap0, 0}, {kLaunch, kMap1, 1}});
  CHECK(job.scheduler.on(Ended{1, kSucceeded}) == Commands{{kCommitTask, kMap1, 1}});
  CHECK(job.heartbeat().empty());
  CHECK(job.scheduler.on(Ended{0, kSucceeded}) == Commands{{kCommitTask, kMap0, 0}});
  CHECK(job.heartbeat() == Commands{{kLaunch, kReduce0, 0}});
  CHECK(job.scheduler.on(Ended{0, kSucceeded}) ==
        Commands{{kCommitTask, kReduce0, 0}, {kCommitJob}});
}

TEST_CASE("With no cluster a failed task kills the others, and the job aborts once they end") {
  Job job{Topology::of_threads(2)};
  job.heartbeat();
  CHECK(job.scheduler.on(Ended{0, kFailed}) ==
        Commands{{kFailJob, kMap0, 0, 1}, killing(kMap1, 1, Killer::kJobEnd)});
  CHECK(job.scheduler.on(Ended{1, kSucceeded}) == Commands{{kAbortJob}});
  CHECK(job.scheduler.on(Scheduler::JobCancelled{}).empty());
}

TEST_CASE("Maps go to their blocks, and a reducer starts once the first has finished") {
  Job job{nodes(3)};
  CHECK(job.heartbeat() == Commands{{kLaunch, kMap1, 0}, {kLaunch, kMap0, 2}});
  job.scheduler.on(Ended{0, kSucceeded});
  CHECK(job.heartbeat() == Commands{{kLaunch, kReduce0, 0}});
}

TEST_CASE("A retry avoids the node that failed it, and only failures count towards the limit") {
  Job job{nodes(3)};
  job.heartbeat();
  job.scheduler.on(Ended{2, kFailed});
  CHECK(job.heartbeat() == Commands{{kLaunch, kMap0, 1, 1, Cause::kRetry}});
  for (const event::Outcome outcome : {kKilled, kKilled, kFailed, kFailed}) {
    CHECK(job.scheduler.on(Ended{1, outcome}).empty());
    REQUIRE(job.heartbeat().at(0).slot == 1);
  }
  CHECK(job.scheduler.on(Ended{1, kFailed}).at(0) == Scheduler::Command{kFailJob, kMap0, 1, 4});
}

TEST_CASE("A straggler gets one backup, and the attempt that loses is killed") {
  Job job{nodes(4)};
  job.heartbeat();
  job.scheduler.on(Ended{0, kSucceeded}, 10);
  job.progress[3] = 0.6F;  // it would end at 17, and a copy at 20
  CHECK(job.heartbeat(10) == Commands{{kLaunch, kReduce0, 0}});
  CHECK(job.heartbeat(14).empty());  // 23 against 24
  CHECK(job.heartbeat(16) == Commands{{kLaunch, kMap0, 1, 1, Cause::kBackup}});
  CHECK(job.heartbeat(40).empty());
  CHECK(job.scheduler.on(Ended{1, kSucceeded}) ==
        Commands{{kCommitTask, kMap0, 1}, killing(kMap0, 3, Killer::kRival)});
  CHECK(job.scheduler.on(Ended{3, kSucceeded}).empty());
}

TEST_CASE("A finished map runs again after three failed fetches, or when its node is lost") {
  Job job{nodes(3)};
  job.heartbeat();
  job.scheduler.on(Ended{2, kSucceeded});
  job.heartbeat();
  SECTION("fetches") {
    CHECK(job.scheduler.on(Scheduler::FetchFailed{0}).empty());
    CHECK(job.scheduler.on(Scheduler::FetchFailed{0}).empty());
    CHECK(job.scheduler.on(Scheduler::FetchFailed{0}) == Commands{{kForgetOutput, kMap0}});
  }
  SECTION("node") {
    CHECK(job.scheduler.on(Scheduler::NodeLost{2}) == Commands{{kForgetOutput, kMap0}});
  }
  job.scheduler.on(Ended{0, kSucceeded});
  CHECK(job.heartbeat() == Commands{{kLaunch, kMap0, 0, 1, Cause::kRerun}});
}

TEST_CASE("A reducer gives up the last slot to the map that it waits for") {
  Job job{nodes(2)};
  job.heartbeat();
  job.scheduler.on(Ended{0, kSucceeded});
  job.scheduler.on(Ended{1, kSucceeded});
  job.heartbeat();
  job.scheduler.on(Scheduler::NodeLost{1});
  CHECK(job.heartbeat() == Commands{killing(kReduce0, 0, Killer::kPreempted)});
  job.scheduler.on(Ended{0, kKilled});
  CHECK(job.heartbeat() == Commands{{kLaunch, kMap0, 0, 1, Cause::kRerun}});
}

}  // namespace
}  // namespace mrscope
