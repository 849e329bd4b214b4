// One frame's drawing and pointing, in layout units. Text goes straight to ImGui's draw list, never
// through a label or a format string, so a key such as %s or ##x is only ever text.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/replay/words.hpp"
#include "gui/draw/fonts.hpp"
#include "gui/draw/geometry.hpp"
#include "gui/draw/theme.hpp"

struct ImDrawList;

namespace mrscope::gui {

/// How to write a piece of text.
struct Ink {
  Font font = Font::kRegular;
  float size = 13;
  Color color;
  float align = 0;  // 0 left, 1 right

  Ink sized(float other) const { return {font, other, color, align}; }
  Ink in(Color other) const { return {font, size, other, align}; }
  Ink bold() const {
    return {font < Font::kCode ? Font::kMedium : Font::kCodeBold, size, color, align};
  }
  Ink right() const { return {font, size, color, 1}; }
  Ink centered() const { return {font, size, color, 0.5F}; }
};

/// What the mouse does to a rectangle.
struct Pointer {
  bool hovered = false;
  bool clicked = false;
  bool double_clicked = false;
  /// The button went down here, and is still down.
  bool held = false;
  float wheel = 0;
  bool right_clicked = false;
};

/// A piece of text or a named control, and where it was drawn.
struct Drawn {
  std::string text;
  Rect rect;
};

class Canvas {
 public:
  /// What lasts from frame to frame.
  struct Memory {
    std::string open_menu;
    std::string editing;
    std::string edit_text;
    /// How far through each long list, known by where it is, the user has dragged.
    std::map<std::pair<long, long>, float> turned_pages;
    /// If set, gets all that a frame shows. It is how a test reads the window and finds its
    /// controls.
    std::vector<Drawn>* transcript = nullptr;
  };

  /// Between ImGui::NewFrame and ImGui::Render. `scale` is pixels for each unit.
  Canvas(const Theme& theme, const Words& words, const Fonts& fonts, float scale, Memory& memory);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  /// Draws what was put on top and the tooltip, and ends the frame's window.
  void finish();

  Rect screen() const { return screen_; }

  Ink title() const { return {Font::kMedium, 16.5F, theme.text}; }
  Ink label() const { return {Font::kRegular, 13, theme.text}; }
  Ink muted() const { return {Font::kRegular, 12, theme.muted}; }
  Ink code() const { return {Font::kCode, 13, theme.text}; }

  void fill(Rect rect, Color color, float rounding = 0);
  void outline(Rect rect, Color color, float rounding = 0, float width = 1);
  void line(Point from, Point to, Color color, float width = 1);
  /// An S that leaves and arrives level.
  void curve(Point from, Point to, Color color, float width);
  void disc(Point center, float radius, Color color);
  void triangle(Point a, Point b, Point c, Color color);
  /// `from` and `to` are in turns, clockwise from the top.
  void arc(Point center, float radius, float from, float to, Color color, float width);

  /// One line, centred in the rectangle's height, cut with an ellipsis to fit. Returns its width.
  float text(Rect rect, std::string_view text, Ink ink);
  float width(std::string_view text, Ink ink) const;
  /// Wrapped from the top, and made smaller where it would not fit. Returns its height.
  float paragraph(Rect rect, std::string_view text, Ink ink);

  void clipped(Rect rect, const std::function<void()>& draw);
  /// Drawn after all else, with the mouse to itself.
  void on_top(std::function<void()> draw) { on_top_.push_back(std::move(draw)); }
  void tooltip(std::string text) { tooltip_ = std::move(text); }

  /// Names a part of the picture, such as "reducer" 2, so that a lesson can point at it.
  void landmark(std::string_view part, Rect rect, std::string_view which = "");
  /// If set, gets them all.
  std::optional<std::vector<Drawn>> landmarks;

  Pointer pointer(Rect rect) const;
  /// The same for a control that has no text of its own. `name` is its tooltip.
  Pointer control(Rect rect, const std::string& name);
  Point mouse() const;
  Point mouse_movement() const;
  /// Whether the layer being drawn is the one that the mouse works on.
  bool takes_input = true;
  bool shows_menu = false;

  /// ImGui's own text box. True when Enter was pressed, which in a tall one takes Ctrl.
  bool text_box(const char* id, Rect rect, std::string& text, Ink ink, bool takes_focus = false);
  /// A tall one with line numbers, which indents as Python needs.
  bool code_box(const char* id, Rect rect, std::string& code, Ink ink, bool takes_focus);

  const Theme& theme;
  const Words& words;
  Memory& memory;

 private:
  float pixel_size(Ink ink) const;
  bool edit_text(const char* id, Rect rect, std::string& text, Ink ink, bool takes_focus,
                 bool indents);
  void draw_tooltip();

  const Fonts& fonts_;
  float scale_;
  Rect screen_;
  ImDrawList* list_;
  std::vector<std::function<void()>> on_top_;
  std::string tooltip_;
  std::string menu_at_start_;
};

}  // namespace mrscope::gui
