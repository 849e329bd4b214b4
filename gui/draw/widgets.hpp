// Controls. Each draws itself and reports what the user did in this frame.
#pragma once

#include <optional>

#include "gui/draw/canvas.hpp"

namespace mrscope::gui {

constexpr float kRounding = 8;
constexpr float kGap = 10;

/// A card with a title, and a remark at the title's right. Returns the room below them.
Rect panel(Canvas& ui, Rect rect, std::string_view title, std::string_view remark = "");

/// In place of a view that has nothing to show yet. True if its button was clicked.
bool invitation(Canvas& ui, Rect rect, std::string_view title, std::string_view text,
                std::string_view action);

bool button(Canvas& ui, Rect rect, std::string_view label, bool is_primary = false);
bool toggle(Canvas& ui, Rect rect, bool is_on, const std::string& name);
bool checkbox(Canvas& ui, Rect rect, bool& is_on, std::string_view label);

/// Options side by side. Returns the one that was clicked.
std::optional<std::size_t> segments(Canvas& ui, Rect rect, std::span<const std::string> labels,
                                    std::size_t chosen);

/// A value between a minus and a plus. Clicking the value lets the user type one.
struct Stepped {
  int direction = 0;
  std::optional<std::string> typed;

  /// What was typed, or `count` a step further, unless that is below `least`.
  std::optional<std::string> from(std::int64_t count, std::int64_t least,
                                  std::int64_t step = 1) const;
};
Stepped stepper(Canvas& ui, Rect rect, const std::string& name, const std::string& value);

struct MenuItem {
  std::string label;
  std::string remark;
  std::function<void()> choose;
  bool is_chosen = false;
};

/// While ui.memory.open_menu is `name`, shows a box beside `anchor` and lets `draw` fill it.
void popup(Canvas& ui, const std::string& name, Rect anchor, Point size,
           std::function<void(Rect)> draw);
void menu(Canvas& ui, const std::string& name, Rect anchor, std::vector<MenuItem> items);
/// A button that looks as if it opens something. With no label it shows three bars.
bool menu_button(Canvas& ui, Rect rect, const std::string& name, std::string_view label);
/// A button that opens a list. `items` is asked only while that is open.
void dropdown(Canvas& ui, Rect rect, const std::string& name, std::string_view label,
              const std::function<std::vector<MenuItem>()>& items);

/// Rows of one height, of which only those in sight are drawn. The wheel moves `first`.
void scrolling_rows(Canvas& ui, Rect rect, float row_height, std::int64_t rows, std::int64_t& first,
                    const std::function<void(std::int64_t, Rect)>& draw_row);

struct Bar {
  std::string label;
  std::int64_t amount = 0;
  std::string amount_text;
  Color color;
};
/// Upright bars from zero, with the labels that there is room for. Returns the one that was
/// clicked.
std::optional<std::size_t> bar_chart(Canvas& ui, Rect rect, std::span<const Bar> bars);

}  // namespace mrscope::gui
