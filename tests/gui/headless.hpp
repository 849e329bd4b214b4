#pragma once

#include <imgui.h>

#include "gui/app.hpp"

namespace mrscope::test {

/// The window with no screen and no GL, worked by injected keys and clicks.
class Headless {
 public:
  explicit Headless(const std::shared_ptr<const gui::Run>& run, gui::Point size = {1280, 720});

  void frame(double seconds = 0);
  /// Draws until all input is taken and all background work is done.
  void settle();
  /// Lets time pass, a sixtieth of a second at a time.
  void wait(double seconds);

  void press(ImGuiKeyChord chord);
  void type(std::string_view text);
  void click_at(gui::Point point, int times = 1);
  void right_click_at(gui::Point point);
  void drag(gui::Point from, gui::Point to);
  void turn_wheel(gui::Point point, float notches);
  /// On a text or a named control. `which` counts those that are alike, and from the end if
  /// negative.
  void click(std::string_view text, int which = 0) { click_at(where(text, which).center()); }

  /// Throws if it is not on screen.
  gui::Rect where(std::string_view text, int which = 0) const;
  /// All text on screen, a piece a line.
  std::string text() const;

 private:
  void move_mouse(gui::Point point);

  gui::ImGuiScope imgui_;
  std::vector<gui::Drawn> transcript_;
  float scale_;

 public:
  gui::App app;
  gui::Session& session = app.session;
};

}  // namespace mrscope::test
