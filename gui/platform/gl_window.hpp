#pragma once

#include <string>

#include "gui/app.hpp"

struct GLFWwindow;

namespace mrscope::gui {

struct PixelSize {
  int width = 0;
  int height = 0;
};

/// RGB, three bytes a pixel, top row first.
struct Picture {
  enum class Effort : std::uint8_t { kQuickest, kSmallest };

  PixelSize size;
  std::string pixels;

  std::string png(Effort effort) const;
  void save_png(const fs::path& path) const { write_file(path, png(Effort::kQuickest)); }
};

/// An OpenGL context with ImGui drawing into it: a window on the screen, or one that is only
/// memory.
class GlWindow {
 public:
  enum class Kind : std::uint8_t { kOnScreen, kOffScreen };

  /// On screen, a size of 0 is one that suits the monitor. With no display or no OpenGL, this
  /// throws and says what to do.
  GlWindow(Kind kind, PixelSize size);
  GlWindow(const GlWindow&) = delete;
  GlWindow& operator=(const GlWindow&) = delete;
  ~GlWindow();

  GLFWwindow* handle() const { return window_; }

  /// Builds the app's next frame and draws it.
  void draw(App& app, double seconds);
  /// What was drawn last.
  Picture read_picture() const;

 private:
  void open(PixelSize size);

  Kind kind_;
  PixelSize size_;
  ImGuiScope imgui_;
  GLFWwindow* window_ = nullptr;
};

}  // namespace mrscope::gui
