#include "gui/draw/canvas.hpp"

#include <imgui.h>

#include <numbers>
#include <utility>

namespace mrscope::gui {
namespace {

ImVec4 vector_of(Color color) { return {color.r, color.g, color.b, color.a}; }
ImU32 packed(Color color) { return ImGui::ColorConvertFloat4ToU32(vector_of(color)); }
ImVec2 pixels(Point point, float scale) { return {point.x * scale, point.y * scale}; }
ImVec2 top_left(Rect rect, float scale) {
  return {std::round(rect.x * scale), std::round(rect.y * scale)};
}
ImVec2 bottom_right(Rect rect, float scale) {
  return top_left({rect.right(), rect.bottom()}, scale);
}

void apply_style(const Theme& theme, float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {0, 0};
  style.WindowBorderSize = 0;
  style.FrameBorderSize = 1;
  style.FrameRounding = 6 * scale;
  style.ScrollbarSize = 10 * scale;
  style.Colors[ImGuiCol_WindowBg] = vector_of(theme.background);
  style.Colors[ImGuiCol_FrameBg] = vector_of(theme.background);
  style.Colors[ImGuiCol_Border] = vector_of(theme.border);
  style.Colors[ImGuiCol_Text] = vector_of(theme.text);
  style.Colors[ImGuiCol_InputTextCursor] = vector_of(theme.text);
  style.Colors[ImGuiCol_TextSelectedBg] = vector_of(theme.accent.faded(0.35F));
  style.Colors[ImGuiCol_ScrollbarBg] = {};
  style.Colors[ImGuiCol_ScrollbarGrab] = vector_of(theme.border);
  style.Colors[ImGuiCol_NavCursor] = {};
}

}  // namespace

Canvas::Canvas(const Theme& theme, const Words& words, const Fonts& fonts, float scale,
               Memory& memory)
    : theme(theme), words(words), memory(memory), fonts_(fonts), scale_(scale) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  screen_ = {0, 0, size.x / scale, size.y / scale};
  apply_style(theme, scale);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(size);
  ImGui::Begin("mrscope", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoSavedSettings);
  list_ = ImGui::GetWindowDrawList();
  menu_at_start_ = memory.open_menu;
  takes_input = memory.open_menu.empty();
  if (memory.transcript != nullptr) {
    memory.transcript->clear();
  }
}

void Canvas::finish() {
  if (!shows_menu && memory.open_menu == menu_at_start_) {
    memory.open_menu.clear();  // what opened it is no longer drawn, so nothing would close it
  }
  takes_input = true;
  for (const auto& draw : std::exchange(on_top_, {})) {
    draw();
  }
  draw_tooltip();
  ImGui::End();
}

void Canvas::fill(Rect rect, Color color, float rounding) {
  if (rect.w > 0 && rect.h > 0) {
    const ImVec2 from = top_left(rect, scale_);
    const ImVec2 to = bottom_right(rect, scale_);
    list_->AddRectFilled(from, {std::max(to.x, from.x + 1), std::max(to.y, from.y + 1)},
                         packed(color), rounding * scale_);
  }
}

void Canvas::outline(Rect rect, Color color, float rounding, float width) {
  list_->AddRect(top_left(rect, scale_), bottom_right(rect, scale_), packed(color),
                 rounding * scale_, width * scale_);
}

void Canvas::line(Point from, Point to, Color color, float width) {
  list_->AddLine(pixels(from, scale_), pixels(to, scale_), packed(color), width * scale_);
}

void Canvas::curve(Point from, Point to, Color color, float width) {
  const int pieces = width > 3 ? 40 : 20;
  for (int piece = 0; piece <= pieces; ++piece) {
    list_->PathLineTo(pixels(on_curve(from, to, share(piece, pieces)), scale_));
  }
  list_->PathStroke(packed(color), width * scale_);
}

void Canvas::disc(Point center, float radius, Color color) {
  list_->AddCircleFilled(pixels(center, scale_), radius * scale_, packed(color));
}

void Canvas::triangle(Point a, Point b, Point c, Color color) {
  const bool is_clockwise =
      (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);  // or it is not smoothed
  list_->AddTriangleFilled(pixels(a, scale_), pixels(is_clockwise ? b : c, scale_),
                           pixels(is_clockwise ? c : b, scale_), packed(color));
}

void Canvas::arc(Point center, float radius, float from, float to, Color color, float width) {
  const auto angle = [](float turns) { return (turns - 0.25F) * 2 * std::numbers::pi_v<float>; };
  if (to > from) {
    list_->PathArcTo(pixels(center, scale_), radius * scale_, angle(from), angle(to),
                     2 + static_cast<int>(160 * std::min(to - from, 1.0F)));
    list_->PathStroke(packed(color), width * scale_);
  }
}

// Whole pixels, because each different size is a font of its own in the atlas.
float Canvas::pixel_size(Ink ink) const {
  return std::max(4.0F, std::round(Fonts::line_height(ink.font, ink.size) * scale_));
}

float Canvas::width(std::string_view text, Ink ink) const {
  const std::string shown = fonts_.drawable(text, ink.font);
  return fonts_[ink.font]
             ->CalcTextSizeA(pixel_size(ink), FLT_MAX, 0, shown.data(), shown.data() + shown.size())
             .x /
         scale_;
}

float Canvas::text(Rect rect, std::string_view text, Ink ink) {
  constexpr std::string_view kEllipsis = "…";
  ImFont& font = *fonts_[ink.font];
  const float size = pixel_size(ink);
  const float room = (rect.w * scale_) + 1;
  std::string shown = fonts_.drawable(text, ink.font);
  const char* end = nullptr;
  const auto measure = [&](float most) {
    return font.CalcTextSizeA(size, most, 0, shown.data(), shown.data() + shown.size(), &end).x;
  };
  float width = measure(room);
  if (end != shown.data() + shown.size()) {
    measure(std::max(0.0F, room - (this->width(kEllipsis, ink) * scale_)));
    shown.replace(end - shown.data(), std::string::npos, room > size ? kEllipsis : "");
    width = measure(FLT_MAX);
  }
  const ImVec2 at{std::round((rect.x * scale_) + (ink.align * ((rect.w * scale_) - width))),
                  std::round((rect.center().y * scale_) - (size / 2))};
  list_->AddText(&font, size, at, packed(ink.color), shown.data(), shown.data() + shown.size());
  if (memory.transcript != nullptr) {
    memory.transcript->emplace_back(
        shown, Rect{at.x / scale_, at.y / scale_, width / scale_, size / scale_});
  }
  return width / scale_;
}

float Canvas::paragraph(Rect rect, std::string_view text, Ink ink) {
  constexpr float kSmallest = 11;
  ImFont& font = *fonts_[ink.font];
  const std::string shown = fonts_.drawable(text, ink.font);
  const char* const end = shown.data() + shown.size();
  const auto height = [&] {
    return font.CalcTextSizeA(pixel_size(ink), FLT_MAX, rect.w * scale_, shown.data(), end).y /
           scale_;
  };
  while (ink.size > kSmallest && height() > rect.h) {
    ink.size -= 1;
  }
  clipped(rect.inset(0, -2), [&] {
    list_->AddText(&font, pixel_size(ink), top_left(rect, scale_), packed(ink.color), shown.data(),
                   end, rect.w * scale_);
  });
  if (memory.transcript != nullptr) {
    memory.transcript->emplace_back(shown, rect);
  }
  return height();
}

void Canvas::clipped(Rect rect, const std::function<void()>& draw) {
  list_->PushClipRect(top_left(rect, scale_), bottom_right(rect, scale_), true);
  draw();
  list_->PopClipRect();
}

void Canvas::landmark(std::string_view part, Rect rect, std::string_view which) {
  if (landmarks) {
    landmarks->emplace_back(std::string(part).append(which.empty() ? "" : " ").append(which), rect);
  }
}

Point Canvas::mouse() const {
  return {ImGui::GetIO().MousePos.x / scale_, ImGui::GetIO().MousePos.y / scale_};
}

Point Canvas::mouse_movement() const {
  return {ImGui::GetIO().MouseDelta.x / scale_, ImGui::GetIO().MouseDelta.y / scale_};
}

Pointer Canvas::pointer(Rect rect) const {
  const ImGuiIO& io = ImGui::GetIO();
  const auto reaches = [&](ImVec2 at) {
    const ImVec2 low = list_->GetClipRectMin();
    const ImVec2 high = list_->GetClipRectMax();
    return takes_input && rect.contains({at.x / scale_, at.y / scale_}) && at.x >= low.x &&
           at.x < high.x && at.y >= low.y && at.y < high.y;
  };
  const bool hovered = reaches(io.MousePos);
  const bool pressed_here = reaches(io.MouseClickedPos[0]);
  const bool was_dragged = io.MouseDragMaxDistanceSqr[0] > 36 * scale_ * scale_;
  const bool clicked = hovered && pressed_here && io.MouseReleased[0] && !was_dragged;
  return {hovered,
          clicked,
          clicked && io.MouseClickedLastCount[0] == 2,
          pressed_here && io.MouseDown[0],
          hovered ? io.MouseWheel : 0,
          hovered && io.MouseReleased[1]};
}

Pointer Canvas::control(Rect rect, const std::string& name) {
  const Pointer state = pointer(rect);
  if (state.hovered && !state.held) {
    tooltip(name);
  }
  if (memory.transcript != nullptr) {
    memory.transcript->emplace_back(name, rect);
  }
  return state;
}

void Canvas::draw_tooltip() {
  if (tooltip_.empty()) {
    return;
  }
  Rect box{mouse().x + 12, mouse().y + 18, std::min(width(tooltip_, label()) + 20, screen_.w), 26};
  box.x = std::min(box.x, screen_.w - box.w);
  box.y = box.bottom() > screen_.h ? mouse().y - 34 : box.y;
  list_ = ImGui::GetForegroundDrawList();
  fill(box, theme.raised, 6);
  outline(box, theme.border, 6);
  text(box.inset(9, 0), tooltip_, label());
}

}  // namespace mrscope::gui
