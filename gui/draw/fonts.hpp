#pragma once

#include <array>
#include <cstdint>
#include <string>

struct ImFont;

namespace mrscope::gui {

enum class Font : std::uint8_t { kRegular, kMedium, kCode, kCodeBold };

/// The four faces, each with a Chinese font of this computer behind it. They belong to the current
/// ImGui context, and so does this.
class Fonts {
 public:
  Fonts();

  ImFont* operator[](Font font) const { return faces_[static_cast<int>(font)]; }
  /// ImGui sizes a font by its line height. This is the one for letters `em` high.
  static float line_height(Font font, float em) {
    return em * (font < Font::kCode ? 1.149F : 1.257F);
  }

  /// With each character that `font` cannot draw as its code point, so that two different keys
  /// never look alike.
  std::string drawable(std::string_view text, Font font) const;

 private:
  std::array<ImFont*, 4> faces_{};
};

}  // namespace mrscope::gui
