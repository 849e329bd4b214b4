#include <imgui.h>

#include "core/base/numbers.hpp"
#include "core/replay/table_state.hpp"
#include "core/scenario/scenario_run.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using event::TableAction;
using gui::Run;

Scenario shipped(const std::string& name) {
  return load_scenario(MRSCOPE_SOURCE_DIR "/scenarios/" + name + ".toml");
}

/// Goes to the step before the first one of a kind.
void seek_before(Headless& window, TableAction action) {
  const Replay& replay = window.session.replay();
  const auto steps = replay.trace().all<event::TableStep>();
  const auto found = std::ranges::find(steps, action, &event::TableStep::action);
  REQUIRE(found != steps.end());
  const std::int64_t first = *replay.story().number_of(TaskId::reduce(0), StepKind::kTable, 0);
  window.session.playhead.seek(first + (found - steps.begin()) - 1);
  window.settle();
}

TEST_CASE("The table that a trace tells of is the one in the store") {
  for (const char* name : {"movie-load", "movie-bulkload", "wordcount-table"}) {
    const ScenarioRun run(shipped(name));
    const Trace trace(run.result().trace_file);
    Lines told;
    for (const TableState::Region& region : TableState(trace, INT64_MAX).regions) {
      CHECK(region.memstore.empty());
      for (const event::TableStep* file : region.files) {
        told.push_back(
            fmt::format("{} {} {} {}", region.id, region.start, file->outputs[0], file->bytes));
      }
    }
    Lines stored;
    const Table table = run.open_table();
    for (const Region& region : table.manifest().regions) {
      for (const StoreFile& file : region.files) {
        stored.push_back(
            fmt::format("{} {} {} {}", region.id, region.rows.start, file.number, file.bytes));
      }
    }
    CHECK(stored.size() >= 2);
    CHECK(told == stored);
  }
}

TEST_CASE("A Put is followed through log, memstore, flush, split and compaction") {
  Headless window(Run::make(shipped("movie-load")));
  window.click("Table");
  const auto step_to = [&](TableAction action) {
    seek_before(window, action);
    window.press(ImGuiKey_PageDown);
    window.wait(3);
    return window.text();
  };
  const std::string put = step_to(TableAction::kPut);
  CHECK_SAYS(put, "Reducer 0 puts the row \"00004_981024291\" into region 0");
  CHECK_SAYS(put, "1 Put not yet flushed");
  CHECK_SAYS(put, "ratings.jsonl:5");
  CHECK_SAYS(step_to(TableAction::kFlush), "0 Puts not yet flushed");
  CHECK_SAYS(step_to(TableAction::kSplit), "2 regions");
  CHECK_SAYS(step_to(TableAction::kCompaction), "compacts 3 files");

  window.press(ImGuiKey_End);
  CHECK_SAYS(window.text(), "The table movie_22 is loaded");
  seek_before(window, TableAction::kPut);
  CHECK_SAYS(window.text(), "1 region · 0 B written");

  const auto steps = window.session.replay().trace().all<event::TableStep>();
  window.session.playhead.seek_time(steps[1].end);
  window.settle();
  CHECK_SAYS(window.text(), "2 Puts not yet flushed");
}

TEST_CASE("An HFile slides from its reducer into its region") {
  Headless window(Run::make(shipped("movie-bulkload")));
  window.click("Table");
  seek_before(window, TableAction::kLoad);
  const float waiting = window.where("HFile 1 · p0").y;
  window.press(ImGuiKey_PageDown);
  window.wait(0.5);
  const float moving = window.where("HFile 1 · p0").y;
  window.wait(3);
  CHECK(moving > waiting + 10);
  CHECK(moving < window.where("HFile 1 · p0").y - 10);
}

TEST_CASE("Each row of a shared key leads to its own line, and bad lines are listed") {
  Headless window(Run::make(shipped("movie-bulkload")));
  window.click("Table");
  window.click("Collisions 3");
  window.click("01204_981000760");
  CHECK(window.session.key() == "01204_981000760");
  CHECK_SAYS(window.text(), "ratings.jsonl:1\n");
  window.click("1 / 3  ›");
  CHECK_SAYS(window.text(), "01204_981000760#000002");
  CHECK_SAYS(window.text(), "ratings.jsonl:7\n");
  CHECK_SAYS(window.text(), R"("rate":"3","timeStamp":"981000760","uid":"2"})");

  window.click("Rejected 2");
  CHECK_SAYS(window.text(), "ratings.jsonl:9\n");
  CHECK_SAYS(window.text(), "the rate \"four\" is not a number");
}

TEST_CASE("A row of a large load leads to its line too") {
  const Workspace workspace;
  std::string text = ratings(25'000);
  text += rating("0", "!", 77);
  Scenario scenario{
      .settings = {.job = "movie-load", .inputs = {workspace.write("many.jsonl", text)}}};
  scenario.settings.regions = 20;
  Headless window(Run::make(scenario));
  REQUIRE_FALSE(window.session.replay().job().detailed);
  window.click("Table");
  window.press(ImGuiKey_End);
  CHECK_SAYS(window.text(), "20 regions");
  window.click("00000_!");
  CHECK_SAYS(window.text(), "many.jsonl:25001");
}

TEST_CASE("Compare shows the bytes of Puts beside those of a bulk load") {
  Headless window(Run::make(shipped("movie-bulkload")));
  window.session.pinned = Run::make(shipped("movie-load"));
  const TableBytes puts = table_bytes(window.session.pinned->replay.trace());
  const TableBytes bulk = table_bytes(window.session.replay().trace());
  CHECK(puts.total() > 2 * bulk.total());
  window.click("Compare");
  for (const std::int64_t bytes : {puts.total(), puts.log, puts.compactions, bulk.total()}) {
    CHECK_SAYS(window.text(), format_size(bytes));
  }
  CHECK(window.session.pinned->output_digest == window.session.run()->output_digest);
}

TEST_CASE("The window goes from a job with regions to one without, and back") {
  Headless window(Run::make(shipped("movie-bulkload")));
  window.click("Table");
  window.click("Reducers: more");
  CHECK_SAYS(window.text(), "4 regions");
  window.session.set("regions", "2");
  window.session.choose_job("movie-keys");
  window.settle();
  CHECK_SAYS(window.text(), "This run wrote no table.");
  window.click("movie-load");
  CHECK_SAYS(window.text(), "Write-ahead log");
}

}  // namespace
}  // namespace mrscope::test
