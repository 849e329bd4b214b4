// The half of Canvas that takes typing, which is the one thing left to ImGui's own widgets.
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "gui/draw/canvas.hpp"

namespace mrscope::gui {
namespace {

constexpr float kPadding = 8;

bool is_enter_pressed() {
  return ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter);
}

/// Tab indents as the rest of the file does, and a new line starts where the last one did.
int keep_indent(ImGuiInputTextCallbackData* edit) {
  const std::string_view text(edit->Buf, edit->BufTextLen);
  if (edit->CursorPos == 0) {
    return 0;
  }
  const std::string_view before = text.substr(0, edit->CursorPos - 1);
  const char typed = text[before.size()];
  const bool has_tabs = before.contains("\n\t") || text.substr(edit->CursorPos).contains("\n\t");
  const std::string step = has_tabs ? "\t" : "    ";
  if (typed == '\t' && ImGui::IsKeyPressed(ImGuiKey_Tab)) {
    edit->DeleteChars(edit->CursorPos - 1, 1);
    edit->InsertChars(edit->CursorPos, step.c_str());
  } else if (typed == '\n' && is_enter_pressed()) {
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
    edit->InsertChars(edit->CursorPos, (line.ends_with(':') ? indent + step : indent).c_str());
  }
  return 0;
}

}  // namespace

bool Canvas::text_box(const char* id, Rect rect, std::string& text, Ink ink, bool takes_focus) {
  return edit_text(id, rect, text, ink, takes_focus, false);
}

bool Canvas::code_box(const char* id, Rect rect, std::string& code, Ink ink, bool takes_focus) {
  const Rect gutter = rect.take_left(width("000", ink), 6).inset(0, kPadding);
  const bool entered = edit_text(id, rect, code, ink, takes_focus, true);
  const float scrolled = ImGui::GetCurrentWindow()->DC.ChildWindows.back()->Scroll.y / scale_;
  const float pitch = pixel_size(ink) / scale_;
  const std::int64_t lines = std::ranges::count(code, '\n') + 1;
  clipped(gutter, [&] {
    for (auto line = static_cast<std::int64_t>(scrolled / pitch); line < lines; ++line) {
      const float y = gutter.y + (static_cast<float>(line) * pitch) - scrolled;
      if (y > gutter.bottom()) {
        break;
      }
      text({gutter.x, y, gutter.w, pitch}, fmt::to_string(line + 1),
           ink.sized(ink.size - 2).in(theme.muted).right());
    }
  });
  return entered;
}

bool Canvas::edit_text(const char* id, Rect rect, std::string& text, Ink ink, bool takes_focus,
                       bool indents) {
  const float size = pixel_size(ink);
  const bool is_tall = rect.h * scale_ > 3 * size;
  ImGui::PushFont(fonts_[ink.font], size);
  ImGui::PushStyleVar(
      ImGuiStyleVar_FramePadding,
      {kPadding * scale_, is_tall ? kPadding * scale_ : ((rect.h * scale_) - size) / 2});
  ImGui::SetCursorScreenPos({std::round(rect.x * scale_), std::round(rect.y * scale_)});
  ImGui::SetNextItemWidth(rect.w * scale_);
  if (takes_focus) {
    ImGui::SetKeyboardFocusHere();
  }
  if (is_tall) {
    // ImGui's own use of Esc is to undo all that was typed.
    ImGui::SetKeyOwner(ImGuiKey_Escape, ImGui::GetID("dismiss"), ImGuiInputFlags_LockThisFrame);
    ImGui::InputTextMultiline(
        id, &text, {rect.w * scale_, rect.h * scale_},
        ImGuiInputTextFlags_AllowTabInput | (indents ? ImGuiInputTextFlags_CallbackEdit : 0),
        keep_indent);
  } else {
    ImGui::InputText(id, &text, ImGuiInputTextFlags_AutoSelectAll);
  }
  const bool entered = (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) &&
                       (!is_tall || ImGui::GetIO().KeyCtrl) && is_enter_pressed();
  ImGui::PopStyleVar();
  ImGui::PopFont();
  if (memory.transcript != nullptr) {
    memory.transcript->emplace_back(id, rect);
  }
  return entered;
}

}  // namespace mrscope::gui
