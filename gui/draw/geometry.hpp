// Layout is in units of which a window has at least 1280 x 720, whatever its pixels.
#pragma once

#include <algorithm>
#include <cmath>

namespace mrscope::gui {

struct Point {
  float x = 0;
  float y = 0;
};

struct Rect {
  float x = 0;
  float y = 0;
  float w = 0;
  float h = 0;

  float right() const { return x + w; }
  float bottom() const { return y + h; }
  Point center() const { return {x + (w / 2), y + (h / 2)}; }
  Point left_middle() const { return {x, center().y}; }
  Point right_middle() const { return {right(), center().y}; }
  bool contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }

  Rect inset(float dx, float dy) const { return {x + dx, y + dy, w - (2 * dx), h - (2 * dy)}; }
  Rect centered(float width, float height) const {
    return inset((w - width) / 2, (h - height) / 2);
  }

  // Each of these cuts a piece and a gap off this rectangle, and returns the piece.
  Rect take_left(float width, float gap = 0) {
    const Rect piece{x, y, width, h};
    *this = {x + width + gap, y, w - width - gap, h};
    return piece;
  }
  Rect take_top(float height, float gap = 0) {
    const Rect piece{x, y, w, height};
    *this = {x, y + height + gap, w, h - height - gap};
    return piece;
  }
  Rect take_right(float width, float gap = 0) {
    w -= width + gap;
    return {right() + gap, y, width, h};
  }
  Rect take_bottom(float height, float gap = 0) {
    h -= height + gap;
    return {x, bottom() + gap, w, height};
  }
};

inline Rect between(const Rect& a, const Rect& b, float t) {
  return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.w, b.w, t),
          std::lerp(a.h, b.h, t)};
}

/// Slow at both ends, over the part of `t` from `start` to `end`.
inline float eased(float t, float start = 0, float end = 1) {
  t = std::clamp((t - start) / (end - start), 0.0F, 1.0F);
  return t * t * (3 - (2 * t));
}

/// Along the S that Canvas::curve draws.
inline Point on_curve(Point from, Point to, float t) {
  return {std::lerp(from.x, to.x, (1.5F * t * (1 - t)) + (t * t * t)),
          std::lerp(from.y, to.y, eased(t))};
}

/// `part` of `whole`, or 0 of nothing.
inline float share(auto part, auto whole) {
  return whole > 0 ? static_cast<float>(static_cast<double>(part) / static_cast<double>(whole)) : 0;
}

}  // namespace mrscope::gui
