#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mrscope::gui {

struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 1;

  Color faded(float opacity) const { return {r, g, b, a * opacity}; }
  /// This, moved `amount` of the way to `other`.
  Color towards(Color other, float amount) const;
};

/// Colours by role, from assets/themes/. Both `text` and `muted` are readable on every surface.
struct Theme {
  /// "dark" or "light". Any other gives dark.
  static const Theme& named(std::string_view name);

  /// Colour means partition everywhere. Past eight they repeat, so each also has a label.
  Color partition(std::int64_t index) const { return partitions[index % partitions.size()]; }
  /// A tint of a colour, on which `text` is readable.
  Color soft(Color color) const { return card.towards(color, 0.34F); }

  Color background;
  Color card;
  Color raised;
  Color border;
  Color text;
  Color muted;
  Color accent;
  Color on_colour;
  Color warning;
  Color error;
  Color success;
  std::array<Color, 8> partitions;
};

}  // namespace mrscope::gui
