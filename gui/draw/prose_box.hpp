#pragma once

#include "core/lesson/wording.hpp"
#include "gui/draw/canvas.hpp"

namespace mrscope::gui {

/// Sentences in mixed styles, wrapped as their language wants, and made smaller where they would
/// not fit. It keeps its layout for as long as the text and the room stay the same.
class ProseBox {
 public:
  /// `align` is the place in the rectangle's height: 0 at the top, 0.5 in the middle.
  void draw(Canvas& ui, Rect rect, const Prose& prose, Ink ink, float align = 0);

 private:
  struct Piece {
    Span span;
    Rect rect;
  };

  void lay_out(const Canvas& ui, float width, Ink ink);

  Prose prose_;
  std::array<float, 3> room_{};
  std::vector<Piece> pieces_;
  float size_ = 0;
  float height_ = 0;
  float scrolled_ = 0;
};

}  // namespace mrscope::gui
