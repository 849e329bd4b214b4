// Python jobs, scripts and pipelines in the window.
#include <catch2/generators/catch_generators.hpp>

#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using gui::Run;

constexpr std::string_view kLengths = R"(def map(offset, line):
    print("reading", offset)
    yield len(line), 1

def reduce(length, ones):
    yield length, sum(ones)
)";

TEST_CASE("A job runs again when its file is saved, here or elsewhere, and shows where it fails") {
  const Workspace space;
  const fs::path job = space.write("lengths.py", kLengths);
  Headless window(Run::make(gui::demo_scenario()));
  window.session.open({job});
  window.settle();
  window.click("Task");
  CHECK_SAYS(window.text(), "reading 9");

  write_file(job, "def map(offset, line):\n    yield line.split()[2], 1\n");
  window.settle();
  CHECK_SAYS(window.text(), "lengths.py:2: IndexError");
  CHECK_SAYS(window.text(), "It came from map() on input.txt:");

  window.click("Edit code");
  window.press(ImGuiMod_Ctrl | ImGuiKey_A);
  window.type("def map(offset, line): yield 'lines', 1");
  window.press(ImGuiMod_Ctrl | ImGuiKey_Enter);
  CHECK(read_file(job) == "def map(offset, line): yield 'lines', 1");
  CHECK(window.session.error.empty());
  CHECK(window.session.replay().trace().all<event::HeavyKey>().front().key == "lines");
}

TEST_CASE("The list of jobs keeps a job file, and Compare names a property that differs") {
  const Workspace space;
  Headless window(Run::make(gui::demo_scenario()));
  window.session.open({space.write("lengths.py", kLengths)});
  window.settle();
  window.session.choose_job("wordcount");
  window.settle();
  window.click("wordcount");
  window.click("lengths.py");
  CHECK(window.session.replay().job().name == "lengths.py");
  window.press(ImGuiKey_P);
  window.session.set("mrscope.value.order", "1");
  window.settle();
  CHECK_SAYS(window.text(), "mrscope.value.order");
}

TEST_CASE(
    "An edit of a trace's job is saved if its file is as it was, and else says that it is not") {
  const Workspace space;
  const fs::path job = space.write("lengths.py", kLengths);
  Run::make({.settings = {.job = job}, .texts = {{"in.txt", "a"}}, .trusted = true})
      ->replay.trace()
      .save_as(space / "run.mrt");
  const bool is_newer = GENERATE(false, true);
  if (is_newer) {
    write_file(job, "# newer");
  }
  Headless window(Run::from_trace(space / "run.mrt"));
  window.session.trust();
  window.press(ImGuiKey_E);
  window.type("# mended\n");
  window.click(is_newer ? "Run without saving (Ctrl+Enter)" : "Save and run (Ctrl+Enter)");
  CHECK(window.session.replay().job().source.starts_with("# mended"));
  CHECK(read_file(job) == (is_newer ? "# newer" : fmt::format("# mended\n{}", kLengths)));
}

TEST_CASE("The editor does not write over a change from elsewhere unasked") {
  const Workspace space;
  const fs::path job = space.write("lengths.py", kLengths);
  Headless window(Run::make(gui::demo_scenario()));
  window.session.open({job});
  window.settle();
  window.press(ImGuiKey_E);
  const std::string newer = fmt::format("{}# newer\n", kLengths);
  write_file(job, newer);
  window.click("Save and run (Ctrl+Enter)");
  CHECK_SAYS(window.text(), "changed elsewhere");
  CHECK(read_file(job) == newer);
}

TEST_CASE("Closing the editor or the window warns once before it loses what was typed") {
  const Workspace space;
  const fs::path job = space.write("lengths.py", kLengths);
  Headless window(Run::make(gui::demo_scenario()));
  window.session.open({job});
  window.settle();
  window.press(ImGuiKey_E);
  window.type("# one\n");
  window.press(ImGuiKey_Escape);
  CHECK_SAYS(window.text(), "Close once more");
  window.type("# two\n");
  window.press(ImGuiMod_Ctrl | ImGuiKey_Q);
  CHECK_FALSE(window.app.wants_to_quit);
  window.press(ImGuiMod_Ctrl | ImGuiKey_Enter);
  const std::string saved = read_file(job);
  CHECK_SAYS(saved, "# one\n# two\n");

  window.press(ImGuiKey_E);
  window.type("# three\n");
  window.press(ImGuiKey_Escape);
  window.press(ImGuiKey_Escape);
  CHECK_FALSE(window.text().contains("Save and run"));
  CHECK(read_file(job) == saved);
}

TEST_CASE("The editor indents as the file does") {
  const Workspace space;
  const std::string step = GENERATE("    ", "\t");
  const std::string start = fmt::format("def map(offset, line):\n{}if line:", step);
  const fs::path job = space.write("job.py", start);
  Headless window(Run::make(gui::demo_scenario()));
  window.session.open({job});
  window.settle();
  window.press(ImGuiKey_E);
  window.press(ImGuiMod_Ctrl | ImGuiKey_End);
  window.press(ImGuiKey_Enter);
  window.type("yield line, 1");
  window.press(ImGuiKey_Enter);
  window.press(ImGuiKey_Tab);
  window.press(ImGuiMod_Ctrl | ImGuiKey_Enter);
  CHECK(read_file(job) == fmt::format("{0}\n{1}{1}yield line, 1\n{1}{1}{1}", start, step));
}

TEST_CASE("A job that is opened together with text files runs on them") {
  const Workspace space;
  const fs::path text = space.write("a.txt", "Four\nfour\n");
  Headless window(Run::make(gui::demo_scenario()));
  const auto [job, key] =
      GENERATE(table<std::string, std::string>({{"lengths.py", "4"}, {"wordcount-lower", "four"}}));
  window.session.open({text, job.ends_with(".py") ? space.write(job, kLengths).native() : job});
  window.settle();
  CHECK(window.session.setup().settings.inputs == std::vector<std::string>{text});
  const event::HeavyKey& heaviest = window.session.replay().trace().all<event::HeavyKey>().front();
  CHECK(heaviest.key == key);
  CHECK(heaviest.values == 2);
}

TEST_CASE("A scenario that is dropped on another's consent dialog gets a dialog of its own") {
  const Workspace space;
  Headless window(Run::make(gui::demo_scenario()));
  for (const std::string name : {"first", "second"}) {
    space.write(name + ".py", fmt::format("# the {} job\n{}", name, kLengths));
    window.session.open(
        {space.write(name + ".toml", fmt::format("job = '{}.py'\ntext = 'a'\n", name))});
    window.settle();
    CHECK_SAYS(window.text(), fmt::format("# the {} job", name));
  }
}

TEST_CASE("Code from a scenario or a trace runs only once the user agrees") {
  const Workspace space;
  const fs::path sign = space / "it ran";
  space.write("job.py", fmt::format("open({:?}, 'w').close()\n{}", sign.native(), kLengths));
  const fs::path scenario = space.write("job.toml", "job = 'job.py'\ntext = 'a b'\n");
  Headless window(Run::make(gui::demo_scenario()));
  window.session.open({scenario});
  window.settle();
  CHECK_SAYS(window.text(), "yield len(line), 1");
  window.press(ImGuiKey_Escape);
  CHECK(window.session.setup().settings.job == "wordcount");
  CHECK_FALSE(fs::exists(sign));

  window.session.open({scenario});
  window.settle();
  window.click("Run it");
  REQUIRE(fs::remove(sign));

  window.session.replay().trace().save_as(space / "run.mrt");
  window.session.open({space / "run.mrt"});
  window.settle();
  window.click("Reducers: more");
  window.click("Do not run it");
  CHECK_FALSE(fs::exists(sign));
  CHECK(window.session.replay().job().reducers == 1);
}

TEST_CASE("Stepping goes through a pipeline's rounds, both ways") {
  Scenario scenario = load_scenario(MRSCOPE_SOURCE_DIR "/scenarios/syllabus/breadth-first.toml");
  scenario.trusted = true;
  Headless window(Run::make(scenario));
  window.press(ImGuiKey_End);
  window.press(ImGuiKey_PageDown);
  CHECK_SAYS(window.text(), ", round 2\n");
  window.press(ImGuiKey_PageUp);
  CHECK(window.session.round() == 0);
  CHECK(window.session.playhead.is_at_end());

  window.session.playhead.speed = 32;
  window.press(ImGuiKey_PageDown);
  window.press(ImGuiKey_Space);
  window.wait(20);
  CHECK_SAYS(window.text(), ", round 4\n");
  window.click("Reducers: more");
  CHECK(window.session.round() == 3);
  CHECK(window.session.replay().job().reducers == 3);
}

TEST_CASE("The window says that a script's records reach back only to their split") {
  Scenario scenario = parse_scenario(R"(text = "b\na\nb"
mappers = 1
stream = { mapper = "cat", reducer = "uniq" })",
                                     "stream.toml");
  scenario.trusted = true;
  Headless window(Run::make(scenario));
  window.session.playhead.seek(window.session.replay().story().begin(Stage::kMap));
  window.session.select_key("b");
  window.settle();
  CHECK_SAYS(window.text(), "can be traced to this split, but not to a line");
  CHECK_SAYS(window.text(), R"("b": 2 records from 1 map, traced to their splits only)");
}

}  // namespace
}  // namespace mrscope::test
