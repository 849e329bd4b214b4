// Files that released versions wrote. They are never made again: every later version must open
// them.
#include <catch2/catch_test_macros.hpp>

#include "core/replay/replay.hpp"
#include "core/scenario/rerun.hpp"
#include "core/scenario/scenario_run.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

const fs::path kFixtures = MRSCOPE_SOURCE_DIR "/tests/core";

TEST_CASE("A cluster's trace of format version 2 still opens, and runs again") {
  const Replay replay(kFixtures / "trace/cluster-v2.mrt");
  const Trace& trace = replay.trace();
  CHECK(trace.all<event::Node>().size() == 4);
  CHECK(trace.all<event::Attempt>().size() == 10);
  CHECK(trace.all<event::Incident>().size() == 15);
  CHECK(trace.of<event::Attempt>(TaskId::map(2)).front().outcome == event::Outcome::kFailed);
  CHECK(trace.of<event::Attempt>(TaskId::map(3)).front().killed_by == event::Killer::kOutputLost);
  CHECK(trace.last<event::Attempt>(TaskId::map(1))->cause == event::Cause::kBackup);
  CHECK(trace.all<event::Spill>().size() == 12);
  CHECK(trace.abandoned<event::Spill>().size() == 5);
  CHECK(trace.call_count(0) + trace.call_count(1) == 7);
  CHECK(trace.settings().kill == "3@shuffle");
  CHECK(ScenarioRun(scenario_of(trace)).result().counters[Counter::kMapOutputRecords] == 12);
}

TEST_CASE("A simulated trace of format version 2 still opens, and runs again") {
  const Replay replay(kFixtures / "trace/simulated-v2.mrt");
  const Trace& trace = replay.trace();
  CHECK(trace.job().origin == event::Origin::kSimulation);
  CHECK(trace.end().end_ns == 39'884'234'326);
  CHECK(trace.all<event::Attempt>().size() == 15);
  CHECK(trace.all<event::Rate>().size() == 69);
  CHECK(ScenarioRun(scenario_of(trace)).result().counters[Counter::kReduceShuffleBytes] == kGiB);
}

TEST_CASE("A store of format 1 still opens, and takes more rows") {
  Workspace space;
  const fs::path store = space / "store";
  fs::copy(kFixtures / "table/store-v1", store, fs::copy_options::recursive);
  const Lines by_puts = cells_of(store, "movie_22");
  CHECK(by_puts.size() == 80);
  CHECK(std::ranges::contains(by_puts, "01204_981000760#000003 cf:Uid=6"));
  CHECK(cells_of(store, "bulk") == by_puts);
  CHECK(cells_of(store, "wordcounthbase", {.rows = RowRange::of_row("the")}) ==
        Lines{"the content:count=4", "the content:word=the"});
  CHECK(Trace(store).all<event::Table>().front().name == "movie_22");

  Settings more = space.settings("movie-load", rating("7", "1", 9), {{"append", "true"}});
  more.output = store;
  CHECK(run(more).error.empty());
  CHECK(cells_of(store, "movie_22").size() == 84);
}

}  // namespace
}  // namespace mrscope::test
