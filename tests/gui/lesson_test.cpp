// The gallery and lessons, as a student works them.
#include <catch2/generators/catch_generators.hpp>

#include "core/base/process.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

struct Student : Headless {
  Student() : Headless(gui::Run::make(gui::demo_scenario())) {
    app.show_gallery();
    settle();
  }
  Student(std::string_view lesson, std::size_t stop) : Student() {
    app.start_lesson(*find_in_course(lesson), stop - 1);
    arrive();
  }

  /// Lets the picture play to its stop.
  void arrive() {
    settle();
    frame(100);
    frame(100);
    settle();
  }
  void next() {
    press(ImGuiKey_PageDown);
    arrive();
  }
  gui::LessonPlayer& player() { return *app.lesson(); }
};

TEST_CASE("One click in the gallery starts the tour, and its picture moves") {
  Student student;
  CHECK_SAYS(student.text(), "Sandbox");
  student.click("Start the tour");
  CHECK_SAYS(student.text(), "The input is cut into 3 splits");
  const std::int64_t step = student.session.moment().step;
  student.wait(1.5);
  CHECK(student.session.moment().step > step);
  student.arrive();
  CHECK(student.session.step().is(StepKind::kEmit, TaskId::map(0)));
  CHECK_FALSE(student.app.needs_frames());
}

TEST_CASE("A lesson asks first, and a wrong answer gets the explanation with the evidence lit") {
  Student student("tour", 2);
  CHECK_SAYS(student.text(), "How many records with the key \"be\"");
  CHECK_FALSE(student.text().contains("One record each time"));
  student.press(ImGuiKey_Enter);
  REQUIRE(student.player().open_question() != nullptr);
  student.type("2");
  student.press(ImGuiKey_2);
  CHECK(student.app.view_name() == "flow");
  student.press(ImGuiKey_Enter);
  student.arrive();
  CHECK_SAYS(student.text(), "Not 2");
  CHECK_SAYS(student.text(), "One record each time the word occurs: 3, from 3 maps");
  CHECK_SAYS(student.text(), "light: map");
  CHECK(student.session.key() == "be");

  student.next();
  student.click("Here?", 2);
  student.arrive();
  CHECK_SAYS(student.text(), "Right\n");
  CHECK(student.where("light: reducer 2").contains(student.where("reducer 2", -1).center()));

  student.next();
  student.next();
  student.press(ImGuiKey_C);
  student.next();
  student.next();
  CHECK_SAYS(student.text(), "2 of 3 answers right");
  student.press(ImGuiKey_G);
  CHECK_SAYS(student.text(), "The first tour: done");
  CHECK(student.app.preferences.lessons.at("tour").right == 2);
}

TEST_CASE("A lesson's answers and figures follow a student's change, until it is undone") {
  Student student("tour", 3);
  student.click("Reducers: more");
  CHECK_SAYS(student.text(), "there are 4 reducers");
  student.click("Here?", 0);
  student.arrive();
  CHECK_SAYS(student.text(), "Right\n");
  CHECK_SAYS(student.text(), "4100 mod 4 = 0");

  student.session.use_text("go go stop\n");
  student.arrive();
  CHECK_SAYS(student.text(), "all records of \"go\"");
  student.click("Undo my changes");
  CHECK_SAYS(student.text(), "4100 mod 3 = 2");
}

TEST_CASE("A lesson says so when a change takes its point, or its stop, away") {
  Student student("mean", 3);
  student.next();
  CHECK_SAYS(student.text(), "writes 6.0, not 4.0");
  student.session.use_text("rome 5\nrome 5\nrome 5\nrome 50\n");
  student.arrive();
  CHECK_SAYS(student.text(), "writes 27.5, not 16.25");  // the other variant ran again too
  student.click("Mappers: less");
  CHECK_SAYS(student.text(), "nothing to show: the run has no map 1");
  student.click("Undo my changes");
  student.click("Let each map fold its own records before the shuffle");
  CHECK_SAYS(student.text(), "the point no longer shows");
}

TEST_CASE("A student can wander off from a lesson's stop, and come back") {
  Student student("tour", 4);
  const Moment stop = student.session.moment();
  student.type(".");
  CHECK(student.session.moment().step == stop.step + 1);
  student.click("Counters");
  CHECK_FALSE(student.text().contains("light: "));
  student.click("Back to the stop");
  CHECK(student.session.moment() == stop);
  CHECK(student.app.view_name() == "flow");
  student.press(ImGuiKey_PageUp);
  CHECK_SAYS(student.text(), "4100 mod 3 = 2");
  student.press(ImGuiKey_PageUp);
  CHECK(student.player().open_question() != nullptr);
}

TEST_CASE("A clicker takes a lecturer through every lesson, and all that is lit is on screen") {
  const std::string language = GENERATE("en", "zh");
  Student student;
  student.app.preferences.language = language;
  const Words& words = Words::in(language);
  for (const CourseEntry& entry : course()) {
    student.next();
    REQUIRE(student.player().lesson().path == entry.path);
    for (bool is_last = false; !is_last; is_last ? void() : student.next()) {
      INFO(entry.name << ", stop " << student.player().stop() + 1);
      REQUIRE(student.player().is_at_stop());
      CHECK(student.session.error.empty());
      const std::string text = student.text();
      CHECK_FALSE(text.contains("<U+"));
      for (const std::string& light : student.player().shot()->lights) {
        CHECK_SAYS(text, "light: " + light);
      }
      is_last = student.player().is_last_stop();
    }
    CHECK_SAYS(student.text(), words("lesson.solve"));
    student.next();
    CHECK_SAYS(student.text(), words("lesson.done"));
  }
  student.next();
  const auto all = std::ssize(course());
  CHECK_SAYS(student.text(), words("gallery.done", {{"n", all}, {"of", all}}));
}

TEST_CASE("Whatever a student does to a lesson's run, each stop is shown or says what is missing") {
  const auto [setting, value] = GENERATE(table<std::string, std::string>({{"text", ""},
                                                                          {"text", "%s 1\n茶 2\n"},
                                                                          {"reducers", "0"},
                                                                          {"mappers", "9"},
                                                                          {"buffer", "64B"}}));
  Student student;
  for (const CourseEntry& entry : course()) {
    if (entry.name == "sort-experiment") {
      continue;  // a simulation has no input and no buffer
    }
    INFO(entry.name << " with " << setting << " " << value);
    student.app.start_lesson(entry, 0);
    student.arrive();
    setting == "text" ? student.session.use_text(value) : student.session.set(setting, value);
    student.arrive();
    for (; !student.player().is_last_stop(); student.next()) {
      CHECK((student.player().is_at_stop() || student.text().contains("has nothing to show")));
    }
    student.player().undo_changes();
    student.arrive();
    CHECK(student.player().is_at_stop());
    CHECK(student.player().told()->doubts.empty());
    CHECK(student.session.error.empty());
  }
}

TEST_CASE("A lesson whose job cannot run leaves the gallery up, with the reason") {
  const Workspace space;
  Student student;
  student.session.open(
      {space.write("a.toml", "job = 'wordcount'\ninput = 'gone.txt'\n[[stop]]\nsay = 'x'")});
  student.settle();
  CHECK_SAYS(student.text(), "gone.txt");
  CHECK_SAYS(student.text(), "Start the tour");
}

TEST_CASE("The gallery remembers lessons and files from one start to the next") {
  const Workspace space;
  set_environment_variable("XDG_CONFIG_HOME", space.path());
  {
    Student student("cut-line", 3);
    student.press(ImGuiKey_G);
    student.session.open({space.write("%s 我的##.txt", "one two two\n")});
    student.settle();
    CHECK(student.app.lesson() == nullptr);
    student.app.preferences.add_recent(space / "not UTF-8 \xff");
    student.app.preferences.save();
  }
  Student student;
  student.app.preferences = gui::Preferences::load();
  student.settle();
  CHECK(student.app.preferences.recent.at(0).ends_with('\xff'));
  student.click("stop 3 of 6");
  CHECK(student.player().stop() == 2);
  student.click("All lessons");
  student.click("%s 我的##.txt");
  CHECK(student.session.replay().trace().all<event::Input>().front().bytes == 12);
}

TEST_CASE("The sandbox is as it was left when a lesson is over") {
  Student student;
  student.click("Sandbox");
  student.click("Reducers: more");
  student.press(ImGuiKey_G);
  student.click("Can any reducer be the combiner?");
  CHECK(student.session.replay().job().reducers == 1);
  student.press(ImGuiKey_G);
  student.click("Sandbox");
  CHECK(student.app.lesson() == nullptr);
  CHECK(student.session.replay().job().reducers == 4);
}

TEST_CASE("A lesson of one's own follows its files, and an edit in class leaves them alone") {
  const Workspace space;
  const std::string code = "def map(offset, line):\n    yield line, 1\n";
  const fs::path job = space.write("job.py", code);
  const auto write_lesson = [&](std::string_view say) {
    return space.write(
        "mine.toml",
        fmt::format("job = 'job.py'\ntext = 'a'\n[[stop]]\nsay = 'One'\n[[stop]]\nsay = '{}'\n",
                    say));
  };
  Student student;
  student.session.open({write_lesson("Two")});
  student.settle();
  student.click("Run it");
  student.next();
  student.press(ImGuiKey_E);
  student.type("# in class\n");
  student.press(ImGuiMod_Ctrl | ImGuiKey_Enter);
  student.arrive();
  CHECK_SAYS(student.text(), "Undo my changes");
  CHECK(read_file(job) == code);

  write_lesson("{no_such_fact}");
  student.arrive();
  CHECK_SAYS(student.text(), "mine.toml:6");
  write_lesson("It has {maps:map}");
  student.arrive();
  CHECK_SAYS(student.text(), "It has 1 map");
  CHECK(student.session.error.empty());
}

TEST_CASE("A comma in an answer is a decimal point, unless it groups thousands") {
  const auto [typed, said] = GENERATE(table<std::string, std::string>(
      {{"2,5", "Not 2.5"}, {"2,500", "Not 2500"}, {"0,125", "Not 0.13"}}));
  Student student("tour", 2);
  student.type(typed);
  student.press(ImGuiKey_Enter);
  student.arrive();
  CHECK_SAYS(student.text(), said + '\n');
}

TEST_CASE("A stranger's lesson runs none of its code before all of it is shown and agreed to") {
  const Workspace space;
  space.write("touch.py", "open('ran', 'w').close()\ndef map(offset, line):\n    yield line, 1\n");
  space.write("later.py", "def map(offset, line):\n    yield 'from the solution', 1\n");
  const fs::path lesson = space.write("theirs.toml", R"(job = "wordcount"
text = "a"
variant.theirs = { job = "touch.py" }
[[stop]]
try = "%s %n ##x {maps:map}"
goal = "emitted('a') == 0"
solution = { job = "later.py" })");
  Student student;
  student.session.open({lesson});
  student.settle();
  CHECK_SAYS(student.text(), "open('ran', 'w')");
  CHECK_SAYS(student.text(), "from the solution");
  student.click("Do not run it");
  CHECK(student.app.lesson() == nullptr);
  CHECK_FALSE(fs::exists(space / "ran"));
  student.click("theirs.toml");
  student.click("Run it");
  CHECK(fs::exists(space / "ran"));
  CHECK_SAYS(student.text(), "%s %n ##x 1 map");
}

TEST_CASE("Editing a lesson's code changes the run, and not the course") {
  Student student("globals", 5);
  const fs::path job = student.session.settings().job;
  const std::string before = read_file(job);
  student.press(ImGuiKey_E);
  student.press(ImGuiMod_Ctrl | ImGuiKey_End);
  student.type("\ndef reduce(key, ones):\n    yield key, len(ones)\n");
  student.click("Run without saving (Ctrl+Enter)");
  CHECK_SAYS(student.text(), "You did it");
  CHECK(read_file(job) == before);
}

}  // namespace
}  // namespace mrscope::test
