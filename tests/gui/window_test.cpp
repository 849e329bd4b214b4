// The window as a user works it, by injected keys and clicks.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <random>

#include "core/jobs/built_in.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using gui::Run;

std::shared_ptr<const Run> demo() { return Run::make(gui::demo_scenario()); }

std::shared_ptr<const Run> run_on(std::string text, const Options& options = {}) {
  Scenario scenario{.settings = {.job = "wordcount"}, .texts = {{"words.txt", std::move(text)}}};
  for (const auto& [name, value] : options) {
    scenario.settings.set(name, value);
  }
  return Run::make(scenario);
}

std::string many_words(int count) {
  std::string text;
  for (int word = 0; word < count; ++word) {
    text += fmt::format("w{} the{}", word % 5000, word % 7 == 6 ? '\n' : ' ');
  }
  return text;
}

TEST_CASE("Keys, a clicker and the buttons step both ways") {
  Headless window(demo());
  const Story& story = window.session.replay().story();
  CHECK_SAYS(window.text(), "wordcount reads 65 B with 3 maps and 3 reducers");
  window.press(ImGuiKey_PageDown);
  CHECK_SAYS(window.text(), "Map 0 gets bytes 0 to 22 of input.txt");
  window.press(ImGuiKey_RightArrow);
  window.click("Step forward");
  CHECK(window.session.moment().step == 3);
  window.press(ImGuiKey_PageUp);
  window.click("Step back");
  CHECK(window.session.moment().step == 1);

  window.press(ImGuiKey_DownArrow);
  window.press(ImGuiKey_DownArrow);
  CHECK(window.session.moment().step == story.end(Stage::kMap) - 1);
  window.press(ImGuiMod_Shift | ImGuiKey_LeftArrow);
  CHECK(window.session.step().is(StepKind::kEmit, TaskId::map(1)));
  window.press(ImGuiKey_End);
  CHECK_SAYS(window.text(), "The job commits its output");

  window.click("By record");
  window.click("By stage");
  window.press(ImGuiKey_Escape);
  window.press(ImGuiKey_PageUp);
  CHECK(window.session.moment().step == story.end(Stage::kReduce) - 1);
}

TEST_CASE("Playing stops where it was told to, and a paused window needs no frames") {
  Headless window(demo());
  window.click("Task");
  window.click("a buffer spills");
  window.click("Play");
  CHECK(window.app.needs_frames());
  window.wait(20);
  CHECK_SAYS(window.text(), "map 0 sorts it and writes spill 0");
  CHECK_SAYS(window.text(), "reduce() runs as the combiner");
  CHECK_FALSE(window.app.needs_frames());
}

TEST_CASE("The stage bar scrubs, on either clock") {
  Headless window(demo());
  window.drag(window.where("Split").center(), window.where("Shuffle").center());
  CHECK(window.session.step().stage == Stage::kShuffle);
  window.click("Measured");
  CHECK_SAYS(window.text(), "This is real time");
  window.drag({700, 695}, {1270, 695});
  CHECK(window.session.playhead.is_at_end());
}

TEST_CASE("A record is on its way between two cards in the middle of its step") {
  Headless window(demo());
  window.session.playhead.seek(window.session.replay().story().begin(Stage::kShuffle) - 1);
  window.settle();
  const float before = window.where("see", -1).x;
  window.press(ImGuiKey_PageDown);
  window.wait(0.5);
  const float during = window.where("see", -1).x;
  window.wait(2);
  CHECK(during > before + 100);
  CHECK(during < window.where("see", -1).x - 50);
}

TEST_CASE("Each control runs the job again, and keeps the stage") {
  Headless window(demo());
  window.press(ImGuiKey_End);
  window.click("Mappers: more");
  window.click("Reducers: less");
  window.click("Let each map fold its own records before the shuffle");
  window.click("Buffer: click to type a value");
  window.type("2KB");
  window.press(ImGuiKey_Enter);
  const event::Job& job = window.session.replay().job();
  CHECK(std::tuple(job.maps, job.reducers, job.combiner, job.buffer_bytes) ==
        std::tuple(4, 2, false, 2048));
  CHECK(window.session.playhead.is_at_end());

  window.click("Job", -1);
  window.click("max-temperature");
  CHECK_SAYS(window.text(), "1950,oslo,-3.5");
  CHECK_SAYS(window.text(), "rome 28.5");
}

TEST_CASE("A refusal shows in place, and the last run stays") {
  Headless window(demo());
  window.click("Mappers: click to type a value");
  window.type("900");
  window.press(ImGuiKey_Enter);
  CHECK_SAYS(window.text(), "it has fewer bytes than that. Use --mappers 65 or fewer");
  CHECK(window.session.replay().job().maps == 3);
  window.click("Dismiss");
  CHECK_FALSE(window.text().contains("fewer bytes"));
}

TEST_CASE("Clicking a word, a record or an output line follows its key") {
  Headless window(demo());
  window.press(ImGuiKey_End);
  const gui::Rect line = window.where("be kind");
  window.click_at({line.right() - 8, line.center().y});
  CHECK(window.session.key() == "kind");
  window.click("quick");
  CHECK(window.session.key() == "quick");
  window.click("be", -1);
  CHECK_SAYS(window.text(), R"("be": 5 records from 5 lines in 3 maps)");
  CHECK_SAYS(window.text(), "4100 mod 3 = 2");
  window.click("Details");
  CHECK_SAYS(window.text(), "input.txt:6  be quick");
  window.press(ImGuiKey_Escape);
  window.press(ImGuiKey_Escape);
  CHECK_FALSE(window.session.key());
}

TEST_CASE("Search finds a key of a large run, and its way is exact") {
  Headless window(run_on(many_words(150'000), {{"mappers", "3"}, {"reducers", "2"}}));
  REQUIRE_FALSE(window.session.replay().job().detailed);
  window.type("/");
  window.type("w499");
  CHECK_SAYS(window.text(), "w4991\n");
  window.click("w4993");
  CHECK_SAYS(window.text(), R"("w4993": 30 records from 30 lines in 3 maps)");
}

TEST_CASE("Typed text stays text") {
  Headless window(demo());
  window.click("Input");
  window.press(ImGuiMod_Ctrl | ImGuiKey_A);
  window.type("%s ##x {0} a\u00a0b");
  window.press(ImGuiMod_Ctrl | ImGuiKey_Enter);
  window.press(ImGuiKey_End);
  for (const char* key : {"\n%s\n", "\n##x\n", "\n{0}\n", "\na<U+00A0>b\n"}) {
    CHECK_SAYS(window.text(), key);
  }
  window.session.use_text("\U0001F418 \U0001F419 大象");
  window.settle();
  window.press(ImGuiKey_End);
  CHECK_SAYS(window.text(), "\n<U+1F419>\n");
  CHECK_SAYS(window.text(), "\n大象\n");
}

TEST_CASE("A picked file that is not UTF-8 says so, and opens with its encoding") {
  const Workspace space;
  const fs::path file = space.write("caf\u00e9 [1].txt", "caf\xe9 au lait\n");
  Headless window(demo());
  window.press(ImGuiMod_Ctrl | ImGuiKey_O);
  window.type(space.path().native());
  window.press(ImGuiKey_Enter);
  window.click(file.filename().native());
  window.click("Open 1 file");
  CHECK_SAYS(window.text(), ":1: this line is not UTF-8");
  window.click("Change input");
  window.click("##encoding");
  window.type("latin1");
  GENERATE(true, false) ? window.press(ImGuiKey_Enter) : window.click("Run it (Ctrl+Enter)");
  window.press(ImGuiKey_End);
  CHECK_SAYS(window.text(), "\ncafé\n");
}

TEST_CASE("A saved trace and a saved scenario open as the run that they were") {
  const Workspace space;
  const std::string name = GENERATE("run.mrt", "set up.toml");
  Headless window(demo());
  window.click("Reducers: more");
  window.press(ImGuiMod_Ctrl | ImGuiKey_S);
  window.click("##file");
  window.type((space / name).native());
  window.click("Save", -1);
  CHECK_SAYS(window.text(), "Saved ");
  const Counters counters = event::counters_of(window.session.replay().trace().end().counters);

  window.session.use_text("other words");
  window.settle();
  window.session.open({space / name});
  window.settle();
  CHECK(event::counters_of(window.session.replay().trace().end().counters) == counters);
  window.click("Mappers: less");  // a trace holds its input, so it can be changed too
  CHECK(window.session.replay().job().maps == 2);
  CHECK(window.session.replay().job().reducers == 4);
}

TEST_CASE("A cancelled run leaves the last one") {
  Headless window(demo());
  const auto before = window.session.run();
  window.session.use_text(many_words(200'000));
  window.session.cancel_run();
  window.settle();
  CHECK(window.session.run() == before);
  CHECK(window.session.setup().texts == before->setup.texts);
}

TEST_CASE("Compare shows what a change does to counters and output, and sweeps") {
  Headless window(demo());
  window.click("Compare");
  window.click("Pin this run");
  window.click("Let each map fold its own records before the shuffle");
  CHECK_SAYS(window.text(), "Both give the same lines.");
  CHECK_SAYS(window.text(), "−100%\n0\n18\nCombine input records");
  window.session.use_text("to be or not");
  window.settle();
  CHECK_SAYS(window.text(), "8 only in the pinned run");
  CHECK_SAYS(window.text(), "4 only in the current run");

  window.click("Reducers", 1);
  REQUIRE(window.session.sweep);
  // Each more reducer adds an empty segment of 6 bytes to each of the 3 maps.
  CHECK(window.session.sweep->points[1].shuffle_bytes -
            window.session.sweep->points[0].shuffle_bytes ==
        18);
}

TEST_CASE("The timeline sorts its tasks and zooms down to one reduce call") {
  Headless window(run_on(many_words(20'000), {{"mappers", "2"}, {"threads", "1"}}));
  window.click("Timeline");
  CHECK(window.where("map 0", -1).y < window.where("reducer 0", -1).y);
  window.click("In");
  CHECK(window.where("reducer 0", -1).y < window.where("map 0", -1).y);
  CHECK_SAYS(window.text(), "the\n20,000\n");

  window.session.playhead.seek(
      *window.session.replay().story().number_of(TaskId::reduce(0), StepKind::kCall, 2500));
  window.click("Zoom to this step");
  CHECK_SAYS(window.text(),
             fmt::format("\n{} ×4\n", window.session.replay().trace().call(0, 2500).key));
}

TEST_CASE(
    "Five hundred maps fold into rows, name their empty and heavy partitions, and open on a "
    "click") {
  Headless window(run_on(repeated("hot hot hot hot a b c d\n", 1000),
                         {{"mappers", "500"}, {"reducers", "64"}}));
  window.press(ImGuiKey_End);
  CHECK_SAYS(window.text(), "32.0× mean");
  CHECK_SAYS(window.text(), "4 empty");
  CHECK_FALSE(window.text().contains("\nhot\n"));
  window.click("maps 30–59");
  window.click("maps 32–33");
  CHECK_SAYS(window.text(), "\nmap 32\n");
  CHECK_SAYS(window.text(), "\nhot\n");
  window.click_at(window.where("map 33").center(), 2);
  CHECK_SAYS(window.text(), "map 33 reads its split");
}

TEST_CASE("The key overlay, the language and the theme answer to their keys") {
  Headless window(demo());
  window.type("?");
  CHECK_SAYS(window.text(), "Page Down");
  window.type("?");
  window.press(ImGuiKey_L);
  window.press(ImGuiKey_T);
  CHECK_SAYS(window.text(), "排序与溢写");
  CHECK(window.app.preferences.theme == "light");
}

// Every text key is looked up on the way, and one that a language lacks would throw.
TEST_CASE("Every view tells every step of every job, in both languages") {
  const Job& job =
      built_in_jobs()[GENERATE(Catch::Generators::range(std::size_t{0}, built_in_jobs().size()))];
  Scenario scenario{.settings = {.job = job.name,
                                 .mappers = 2,
                                 .reducers = 2,
                                 .buffer_bytes = 128,
                                 .merge_factor = 2},
                    .texts = gui::sample_for(job.name)};
  Headless window(Run::make(scenario));
  window.session.pinned = demo();
  REQUIRE(window.session.error.empty());
  for (std::int64_t step = 0; step < window.session.replay().story().size(); ++step) {
    window.session.playhead.step_forward(Stride::kRecord);
    for (const gui::ViewType& view : gui::view_types()) {
      window.app.show_view(view.name);
      window.app.preferences.language = "en";
      window.frame(0.05);
      const std::string english = window.text();
      window.app.preferences.language = "zh";
      window.frame(0.05);
      REQUIRE(window.text() != english);
      REQUIRE_FALSE(window.text().contains("<U+"));
    }
  }
}

TEST_CASE("Random keys and clicks leave the position inside the run") {
  constexpr std::array kKeys{
      ImGuiKey_Space, ImGuiKey_PageDown, ImGuiKey_PageUp, ImGuiKey_DownArrow, ImGuiKey_UpArrow,
      ImGuiKey_End,   ImGuiKey_M,        ImGuiKey_P,      ImGuiKey_W,         ImGuiKey_Escape,
      ImGuiKey_1,     ImGuiKey_2,        ImGuiKey_3,      ImGuiKey_4,         ImGuiKey_5};
  const unsigned seed = GENERATE(1, 2, 3);
  std::mt19937 random(seed);
  Headless window(seed == 1   ? demo()
                  : seed == 2 ? run_on("", {{"reducers", "0"}})
                              : run_on(many_words(300), {{"buffer", "256"}}));
  // Not the menu or the Input button, which lead to the disk.
  const auto somewhere = [&] {
    return gui::Point{static_cast<float>(170 + (random() % 1030)),
                      static_cast<float>(random() % 720)};
  };
  for (int input = 0; input < 150; ++input) {
    switch (random() % 5) {
      case 0:
        window.click_at(somewhere(), 1 + static_cast<int>(random() % 2));
        break;
      case 1:
        window.drag(somewhere(), somewhere());
        break;
      case 2:
        window.turn_wheel(somewhere(), static_cast<float>(random() % 9) - 4);
        break;
      default:
        window.press(kKeys[random() % kKeys.size()]);
    }
    window.frame(0.3);
    REQUIRE(window.session.moment().step >= 0);
    REQUIRE(window.session.moment().step < window.session.replay().story().size());
  }
}

}  // namespace
}  // namespace mrscope::test
