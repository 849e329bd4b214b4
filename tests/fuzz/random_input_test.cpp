// The window under a seeded stream of keys, clicks, drags and dropped files. Inputs do not wait for
// the background, so settings change while runs are under way.
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "tests/gui/headless.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

const fs::path kSource = MRSCOPE_SOURCE_DIR;

/// 0 where the C library does not tell.
std::int64_t heap_in_use() {
#ifdef __GLIBC__
  return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
  return 0;
#endif
}

class RandomUser {
 public:
  explicit RandomUser(unsigned seed) : random_(seed) {
    std::string large;
    for (int line = 0; large.size() <= kMiB; ++line) {  // too large for a detailed trace
      large += fmt::format("{:0>500} {}\n", line % 300, line % 7);
    }
    files_ = {space_.write("large.txt", large),
              space_.write("empty.txt", ""),
              kSource / "scenarios/demo.toml",
              kSource / "scenarios/failures/dead-node.toml",
              kSource / "scenarios/movie-load.toml",
              kSource / "scenarios/movie-bulkload.toml",
              kSource / "scenarios/max-temperature.toml",
              kSource / "scenarios/syllabus/breadth-first.toml",
              kSource / "scenarios/lessons/03-cut-line.toml",
              kSource / "tests/core/trace/eleven-lines-v1.mrt",
              kSource / "tests/core/trace/simulated-v2.mrt",
              kSource / "tests/core/external/histories/failed-binary.jhist"};
  }

  void give_inputs(int count) {
    for (; count > 0; --count) {
      give_input();
      window.frame(0.1 * static_cast<double>(below(4)));
      leave_dialogs_that_touch_files();
      views.emplace(window.app.view_name());
      runs += std::exchange(shown_, window.session.run()) != window.session.run() ? 1 : 0;
      if (below(16) == 0) {
        window.app.finish_work();  // or hardly a run would end
      }
    }
  }

  /// With the same on screen each time, so that two figures can be compared.
  std::int64_t heap_at_rest() {
    window.session.pinned.reset();
    window.session.open({kSource / "scenarios/demo.toml"});
    window.settle();
    for (const gui::ViewType& view : gui::view_types()) {
      window.app.show_view(view.name);
      window.settle();
    }
    return heap_in_use();
  }

  Headless window{gui::Run::make(gui::demo_scenario())};
  std::set<std::string, std::less<>> views;
  int runs = 0;
  int changes_in_mid_run = 0;

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  const auto& one_of(const auto& list) { return list[below(std::size(list))]; }

  void give_input() {
    const std::size_t choice = below(200);
    if (choice < 80) {
      click();
    } else if (choice < 150) {
      press_shortcut();
    } else if (choice < 162) {
      press(one_of(std::array{ImGuiKey_Enter, ImGuiKey_Escape, ImGuiKey_Backspace, ImGuiKey_Tab}));
    } else if (choice < 172) {
      press(ImGuiKey_1 + static_cast<int>(below(gui::view_types().size())));
    } else if (choice < 180) {
      io_.AddInputCharactersUTF8(one_of(std::array{"0", "1", "3", "-", "be", " ", "中", "\""}));
    } else if (choice < 188) {
      point();
      io_.AddMouseWheelEvent(0, static_cast<float>(below(9)) - 4);
    } else if (choice < 196) {
      change_setting();
    } else if (choice < 197) {
      io_.DisplaySize = one_of(
          std::array<ImVec2, 5>{{{1280, 720}, {1920, 1080}, {1024, 768}, {640, 1200}, {640, 360}}});
    } else {
      window.session.open({one_of(files_)});
    }
  }

  /// Mostly at something that is drawn.
  void point() {
    const std::vector<gui::Drawn>& drawn = *window.app.memory.transcript;
    const ImVec2 size = io_.DisplaySize;
    if (drawn.empty() || below(4) == 0) {
      return io_.AddMousePosEvent(size.x * static_cast<float>(below(1000)) / 1000,
                                  size.y * static_cast<float>(below(1000)) / 1000);
    }
    const float scale = std::min(size.x / 1280, size.y / 720) * window.app.preferences.zoom;
    const gui::Point at = one_of(drawn).rect.center();
    io_.AddMousePosEvent(at.x * scale, at.y * scale);
  }

  void click() {
    const int button = below(8) == 0 ? 1 : 0;
    if (below(8) != 0) {  // else it may be a double click
      point();
    }
    io_.AddMouseButtonEvent(button, true);
    window.frame();
    if (below(6) == 0) {
      point();
      window.frame();
    }
    io_.AddMouseButtonEvent(button, false);
  }

  void press(ImGuiKeyChord chord) {
    for (const bool is_down : {true, false}) {
      io_.AddKeyEvent(ImGuiMod_Ctrl, is_down && (chord & ImGuiMod_Ctrl) != 0);
      io_.AddKeyEvent(ImGuiMod_Shift, is_down && (chord & ImGuiMod_Shift) != 0);
      io_.AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), is_down);
      if (is_down) {
        window.frame();
      }
    }
  }

  void press_shortcut() {
    // Those of the menu open dialogs, in which little else can happen, so they come more seldom.
    const gui::Shortcut* shortcut = &one_of(gui::shortcuts());
    while (shortcut->is_in_menu && below(4) != 0) {
      shortcut = &one_of(gui::shortcuts());
    }
    shortcut->chords.empty() ? io_.AddInputCharacter(shortcut->character)
                             : press(one_of(shortcut->chords));
  }

  void change_setting() {
    const std::string_view name =
        one_of(std::array{"mappers", "reducers", "threads", "nodes", "slots", "chaos", "buffer"});
    changes_in_mid_run += window.session.is_busy() ? 1 : 0;
    window.session.set(name, fmt::to_string(below(6) * (name == "buffer" ? 64 : 1)));
  }

  /// They would read and write wherever the keys led.
  void leave_dialogs_that_touch_files() {
    const Words& words = Words::in(window.app.preferences.language);
    const auto shows = [&](std::string_view key) {
      return std::ranges::contains(*window.app.memory.transcript, words(key), &gui::Drawn::text);
    };
    if (window.app.is_busy()) {
      window.frame();  // in which a dialog that was asked for opens
    }
    while (shows("status.close") &&
           (shows("export.title") || shows("files.title") || shows("code.title"))) {
      window.press(ImGuiKey_Escape);
    }
  }

  ImGuiIO& io_ = ImGui::GetIO();
  std::mt19937 random_;
  Workspace space_;
  std::vector<fs::path> files_;
  std::shared_ptr<const gui::Run> shown_;
};

TEST_CASE("On the measured clock, a new run may lack the task that was followed") {
  Headless window(gui::Run::make(gui::demo_scenario()));
  window.session.set("reducers", "9");
  window.settle();
  window.press(ImGuiKey_M);
  window.session.select_task(TaskId::reduce(8));
  window.session.set("reducers", "1");
  window.settle();
  CHECK(window.session.task() != TaskId::reduce(8));
}

TEST_CASE("The window lets go of runs that it no longer shows") {
  RandomUser user(1);
  Headless& window = user.window;
  std::vector<std::weak_ptr<const gui::Run>> shown;
  const auto look_at_every_view = [&] {
    window.settle();
    shown.emplace_back(window.session.run());
    window.session.pinned = window.session.run();
    for (const gui::ViewType& view : gui::view_types()) {
      window.app.show_view(view.name);
      window.settle();
    }
  };
  window.session.open({kSource / "tests/core/trace/simulated-v2.mrt"});
  look_at_every_view();
  window.app.start_lesson(*find_in_course("21"), 0);
  look_at_every_view();
  user.heap_at_rest();
  CHECK(shown[0].expired());
  CHECK(shown[1].expired());
}

TEST_CASE("The window stands random input") {
  RandomUser user(1);
  user.give_inputs(1000);
  CHECK(user.runs > 10);
  CHECK(user.views.size() >= 5);
}

TEST_CASE("The window stands 100,000 random inputs, and its memory does not grow", "[.][long]") {
  constexpr int kRounds = 10;
  RandomUser user(Catch::getSeed());
  std::vector<std::int64_t> heap;
  for (int round = 1; round <= kRounds; ++round) {
    user.give_inputs(100'000 / kRounds);
    heap.push_back(user.heap_at_rest());
    fmt::print(stderr,
               "{}0,000 inputs: {} runs shown, {} settings changed in mid-run, heap {} KiB\n",
               round, user.runs, user.changes_in_mid_run, heap.back() / kKiB);
  }
  // Glyphs and vertex buffers fill up at first.
  CHECK(heap.back() < std::max({heap[0], heap[1], heap[2]}) + (16 * kMiB));
  CHECK(user.changes_in_mid_run > 100);
}

}  // namespace
}  // namespace mrscope::test
