#include "core/simulator/model.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"

namespace mrscope::test {
namespace {

std::shared_ptr<const gui::Run> run_of(std::string_view name) {
  return gui::Run::make(load_scenario(fs::path(MRSCOPE_SOURCE_DIR "/scenarios/failures") / name));
}

/// Steps on until the window says it.
void step_until(Headless& window, std::string_view text) {
  while (!window.text().contains(text)) {
    REQUIRE(!window.session.playhead.is_at_end());
    window.press(ImGuiKey_RightArrow);
  }
}

TEST_CASE("The Cluster view tells a node's death a step at a time, and passes over records") {
  Headless window(run_of("dead-node.toml"));
  window.click("Cluster");
  window.press(ImGuiKey_RightArrow);
  CHECK_SAYS(window.text(), "Map 0 starts on node 0");
  step_until(window, "Node 3 dies");
  CHECK_SAYS(window.text(), "dead, unnoticed");
  CHECK_SAYS(window.text(), "Maps: 4 of 4");
  step_until(window, "Reducer 0 cannot fetch from map 3");
  step_until(window, "The output of map 3 is given up");
  CHECK_SAYS(window.text(), "Maps: 3 of 4");
  CHECK(window.session.step().kind == StepKind::kCluster);
  window.press(ImGuiKey_LeftArrow);
  CHECK_SAYS(window.text(), "Maps: 4 of 4");

  window.click("Timeline");
  CHECK_SAYS(window.text(), "map 3 · output lost");
  CHECK_SAYS(window.text(), "map 3 · rerun");
}

TEST_CASE("A right click kills a node, the run forks there, and Compare holds both futures") {
  Headless window(gui::Run::make(gui::demo_scenario()));
  window.click("Cluster");
  window.click("Run on 4 nodes");
  window.press(ImGuiKey_Home);
  step_until(window, "Maps: 3 of 3");
  const std::shared_ptr<const gui::Run> calm = window.session.run();
  const std::int64_t happened = window.session.step().index;

  window.right_click_at(window.where("node 1").center());
  window.click("Kill node 1");
  CHECK(window.session.settings().kill == "1@6");
  CHECK(window.session.pinned == calm);
  CHECK(window.session.step().index > happened);
  CHECK(window.session.playhead.is_playing());
  CHECK_SAYS(window.text(), "Node 1 dies");

  window.click("Compare both futures");
  CHECK_SAYS(window.text(), "kill 1@6");
  CHECK_SAYS(window.text(), "Killed map attempts");
  CHECK_SAYS(window.text(), Words::in("en")("comparing.same"));

  window.click("Cluster");
  window.click("Take back kill 1@6");
  CHECK(!window.session.settings().has_faults());
}

TEST_CASE("A menu that is left open goes with its view") {
  Headless window(run_of("straggler.toml"));
  window.click("Cluster");
  window.click("node 1");
  CHECK_SAYS(window.text(), "Kill node 1");
  window.press(ImGuiKey_1);
  window.click("Timeline");
  CHECK(window.app.view_name() == "timeline");
}

TEST_CASE("A click on a running attempt fails it") {
  Headless window(run_of("straggler.toml"));
  window.click("Cluster");
  step_until(window, "Map 1 starts");
  window.click("map 0");
  window.click("Fail map 0");
  CHECK(window.session.settings().fail == "map:0.0@0");
  step_until(window, "Map 0 (attempt 0) fails");
  window.click("Timeline");
  CHECK_SAYS(window.text(), "map 3 · backup");
}

TEST_CASE("Every view of a simulation says that it is one, and a fault forks it too") {
  const auto run = gui::Run::make(
      parse_scenario("nodes = 120\nreducers = 50\n[simulate]\ninput = \"30GB\"\n", "big.toml"));
  Headless window(run);
  for (const gui::ViewType& view : gui::view_types()) {
    window.app.show_view(view.name);
    for (const std::int64_t step : {std::int64_t{0}, run->replay.story().size() / 2, INT64_MAX}) {
      window.session.playhead.seek(step);
      window.settle();
      CHECK_SAYS(window.text(), "Simulated");
    }
  }
  window.click("Counters");
  CHECK_SAYS(window.text(), "Map output materialized bytes\n32,212,254,720\n32,212,254,720\n");
  CHECK_FALSE(window.text().contains("Map input records"));
  CHECK_SAYS(window.text(), "32.2 G\nMap output materialized bytes\n");
  CHECK_SAYS(window.text(), "other counters have nothing to count");
  window.click("Flow");
  CHECK_SAYS(window.text(), "A simulation has no records");
  window.click("Show the cluster");
  window.session.playhead.seek_time(2'500'000'000);
  window.settle();
  CHECK_SAYS(window.text(), "Rates over time");
  window.right_click_at({60, 200});
  CHECK_SAYS(window.text(), "@3");
  window.press(ImGuiKey_Escape);

  window.click("Compare");
  window.click("Nodes");
  REQUIRE(window.session.sweep);
  CHECK(window.session.sweep->points.front().duration >
        window.session.sweep->points.back().duration);
}

}  // namespace
}  // namespace mrscope::test
