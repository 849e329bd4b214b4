// `render` and `view` as the built programs do them, with real OpenGL.
#include "tests/support/program.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <pugixml.hpp>
#include <reproc++/reproc.hpp>
#include <thread>

#include "core/base/process.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

const std::string kDemo = MRSCOPE_SOURCE_DIR "/scenarios/demo.toml";
const std::string kNoDisplay = "unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR";

std::pair<int, int> png_size(const fs::path& path) {
  const std::string head = read_file(path, 24);
  REQUIRE(head.starts_with("\x89PNG"));
  return {load_big_endian<int>(&head[16]), load_big_endian<int>(&head[20])};
}

TEST_CASE("render draws a step with no display, the same each time") {
  const Workspace space;
  REQUIRE(run_program(space.path(), {"run", "wordcount", space.write("in.txt", "a b a\n"), "out"})
              .status == 0);
  const auto render = [&](const std::string& name, const std::string& step) {
    const Ended ended =
        run_program(space.path(),
                    {"render", "out", "-o", name, "--step", step, "--size", "960x540"}, kNoDisplay);
    REQUIRE(ended.err.empty());
    CHECK(png_size(space / name) == std::pair(960, 540));
    return read_file(space / name);
  };
  const std::string shuffle = render("a.png", "shuffle");
  CHECK((shuffle == render("b.png", "shuffle")));
  CHECK((shuffle != render("c.png", "end")));
}

TEST_CASE("render films a stage") {
  const Workspace space;
  const auto [name, offset, signature] = GENERATE(
      table<std::string, int, std::string>({{"a film.gif", 0, "GIF89a"}, {"film.mp4", 4, "ftyp"}}));
  const Ended ended = run_program(
      space.path(),
      {"render", kDemo, "-o", name, "--step", "spill", "--size", "641x361", "--speed", "8"},
      kNoDisplay);
  REQUIRE(ended.err.empty());
  CHECK(read_file(space / name).substr(offset).starts_with(signature));
}

TEST_CASE("render refuses what it cannot draw, and writes nothing") {
  const Workspace space;
  const auto [flag, value, status, words] =
      GENERATE(table<std::string, std::string, int, std::string>({
          {"--step", "9999", 2, "--step must be a number from 0 to"},
          {"--view", "flwo", 2, "The views are flow, task"},
          {"--size", "9x9", 2, "--size must be like 1920x1080"},
          {"--key", "Be", 1, R"(No map emitted the key "Be")"},
      }));
  const Ended ended =
      run_program(space.path(), {"render", kDemo, "-o", "a.png", flag, value}, kNoDisplay);
  CHECK(ended.status == status);
  CHECK_SAYS(ended.err, words);
  CHECK(names_in(space.path()).empty());
}

TEST_CASE("render makes a lesson one page that needs no other file, with its answers folded") {
  const Workspace space;
  space.write("mine.toml", R"(title = "<script>&"
job = "wordcount"
text = "<b>x</b> <b>x</b> y"
[[stop]]
say = "Follow {heaviest_key}."
[[stop]]
ask = "How many?"
number = "MAP_OUTPUT_RECORDS"
say = "One for each word.")");
  const Arguments command{"render", "mine.toml", "--size", "640x360"};
  REQUIRE(run_program(space.path(), command, kNoDisplay).out == "mine.html\n");
  pugi::xml_document page;
  REQUIRE(page.load_file((space / "mine.html").c_str()));
  const auto text = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(page); };
  CHECK(text("//h1") == "<script>&");
  CHECK(text("//section[1]/p") == "Follow <b>x</b>.");
  CHECK(text("//section[2]/p") == "How many?");
  CHECK(text("//section[2]/details[not(@open)]/p[1]") == "3");
  CHECK(text("//section[2]/details/p[2]") == "One for each word.");
  CHECK(page.select_nodes("//img[starts-with(@src, 'data:image/png;base64,iVBOR')]").size() == 3);
  CHECK(page.select_nodes("//@src | //@href | //script").size() == 3);

  CHECK(run_program(space.path(), command, kNoDisplay).status == 0);
  space.write("mine.html", "my own page");
  CHECK(run_program(space.path(), command, kNoDisplay).status == 2);
  CHECK(read_file(space / "mine.html") == "my own page");
}

TEST_CASE("render finds a lesson of the course by its name or number") {
  const Workspace space;
  const auto render = [&](const std::string& lesson, const std::string& stop) {
    return run_program(
        space.path(),
        {"render", lesson, "--stop", stop, "--size", "640x360", "-o", stop + lesson + ".png"},
        kNoDisplay);
  };
  CHECK(render("cut-line", "1").status == 0);
  CHECK(render("3", "1").status == 0);
  CHECK((read_file(space / "1cut-line.png") == read_file(space / "13.png")));
  CHECK_SAYS(render("3", "9").err, "--stop must be from 1 to 6");
  CHECK_SAYS(run_program(space.path(), {"render", kDemo}, kNoDisplay).err, "as in -o run.png");
}

TEST_CASE("view with no display points to render") {
  const Ended ended = run_program(Workspace().path(), {"view"}, kNoDisplay);
  CHECK(ended.status == 1);
  CHECK_SAYS(ended.err, "mrscope render");
}

/// An X server of this test's own, on a free display number and with no network port.
class VirtualScreen {
 public:
  VirtualScreen() {
    reproc::options options;
    options.redirect.err.type = reproc::redirect::discard;
    options.stop = {{reproc::stop::terminate, reproc::milliseconds(5000)},
                    {reproc::stop::kill, reproc::infinite},
                    {}};
    if (server_.start(
            Arguments{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x900x24"},
            options)) {
      SKIP("Xvfb is not installed");
    }
    for (std::uint8_t digit = 0;
         server_.read(reproc::stream::out, &digit, 1).first == 1 && digit != '\n';) {
      display += static_cast<char>(digit);
    }
  }

  /// Whether xdotool did it.
  bool operate(const Arguments& words) const {
    Arguments command{"env", "DISPLAY=" + display, "xdotool"};
    command.append_range(words);
    reproc::process tool;
    reproc::options options;
    options.redirect.discard = true;
    return !tool.start(command, options) && tool.wait(reproc::milliseconds(60'000)).first == 0;
  }

  std::string display = ":";

 private:
  reproc::process server_;
};

TEST_CASE("A real window takes keys and clicks, saves a picture, and remembers its theme") {
  const Workspace space;
  const VirtualScreen screen;
  const std::string prelude =
      fmt::format("{}; export DISPLAY={} XDG_CONFIG_HOME=\"$PWD\"", kNoDisplay, screen.display);
  Program window(space.path(), {"view", kDemo, "--size", "1280x720"}, prelude);
  // An input may come before the window listens, so it is repeated until its effect is there.
  const auto until = [&](const fs::path& file, const Arguments& words) {
    for (int tries = 0; tries < 30 && !fs::exists(file); ++tries) {
      REQUIRE(screen.operate(words));
      for (int waits = 0; waits < 40 && !fs::exists(file); ++waits) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
      }
    }
    REQUIRE(fs::exists(file));
  };
  REQUIRE(screen.operate({"search", "--sync", "--onlyvisible", "--name", "^mrscope$", "windowmove",
                          "0", "0", "windowfocus", "--sync"}));
  until(space / "mrscope/preferences.toml", {"key", "End", "t"});
  until(space / "wordcount.png",
        {"key", "ctrl+s", "sleep", "0.5", "mousemove", "870", "463", "sleep", "0.2", "click", "1"});
  REQUIRE(screen.operate({"sleep", "0.3", "key", "ctrl+q"}));
  CHECK(window.wait().status == 0);
  CHECK(png_size(space / "wordcount.png") == std::pair(1280, 720));
  CHECK_SAYS(read_file(space / "mrscope/preferences.toml"), "light");
}

}  // namespace
}  // namespace mrscope::test
