#include "gui/actions.hpp"

#include <imgui.h>

#include <algorithm>

namespace mrscope::gui {

std::span<const Shortcut> shortcuts() {
  using enum Action;
  constexpr int kShift = ImGuiMod_Shift;
  constexpr int kCtrl = ImGuiMod_Ctrl;
  static const std::vector<Shortcut> all = {
      {kPlay, "play", "Space", {ImGuiKey_Space}},
      {kForward, "forward", "Right, Page Down", {ImGuiKey_RightArrow, ImGuiKey_PageDown}, 0, true},
      {kBack, "back", "Left, Page Up", {ImGuiKey_LeftArrow, ImGuiKey_PageUp}, 0, true},
      {kOneStep, "one_step", "Period", {}, '.'},
      {kOneBack, "one_back", "Comma", {}, ','},
      {kNextTask, "next_task", "Shift+Right", {kShift | ImGuiKey_RightArrow}, 0, true},
      {kLastTask, "last_task", "Shift+Left", {kShift | ImGuiKey_LeftArrow}, 0, true},
      {kNextStage, "next_stage", "Down", {ImGuiKey_DownArrow}},
      {kLastStage, "last_stage", "Up", {ImGuiKey_UpArrow}},
      {kStart, "start", "Home", {ImGuiKey_Home}},
      {kEnd, "end", "End", {ImGuiKey_End}},
      {kFaster, "faster", "+", {ImGuiKey_Equal}, '+'},
      {kSlower, "slower", "−", {}, '-'},
      {kClock, "clock", "M", {ImGuiKey_M}},
      {kWholeWay, "whole_way", "W", {ImGuiKey_W}},
      {kPaste, "paste", "Ctrl+V", {kCtrl | ImGuiKey_V}},
      {kDismiss, "dismiss", "Esc", {ImGuiKey_Escape}},
      {kGallery, "gallery", "G", {ImGuiKey_G}, 0, false, true},
      {kInput, "input", "I", {ImGuiKey_I}, 0, false, true},
      {kEdit, "edit", "E", {ImGuiKey_E}, 0, false, true},
      {kOpen, "open", "Ctrl+O", {kCtrl | ImGuiKey_O}, 0, false, true},
      {kExport, "export", "Ctrl+S", {kCtrl | ImGuiKey_S}, 0, false, true},
      {kSearch, "search", "/", {kCtrl | ImGuiKey_F}, '/', false, true},
      {kPin, "pin", "P", {ImGuiKey_P}, 0, false, true},
      {kTheme, "theme", "T", {ImGuiKey_T}, 0, false, true},
      {kLanguage, "language", "L", {ImGuiKey_L}, 0, false, true},
      {kFullScreen, "full_screen", "F, F11", {ImGuiKey_F, ImGuiKey_F11}, 0, false, true},
      {kSmaller, "smaller", "Ctrl+−", {kCtrl | ImGuiKey_Minus}, 0, false, true},
      {kLarger, "larger", "Ctrl+=", {kCtrl | ImGuiKey_Equal}, 0, false, true},
      {kKeys, "keys", "?", {ImGuiKey_F1}, '?', false, true},
      {kQuit, "quit", "Ctrl+Q", {kCtrl | ImGuiKey_Q}, 0, false, true},
  };
  return all;
}

std::vector<Action> pressed_actions() {
  const ImGuiIO& io = ImGui::GetIO();
  // A quick chord's modifier can be up again by the end of the frame in which its key went down.
  int modifiers = io.KeyMods;
  for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift}) {
    modifiers |= ImGui::IsKeyReleased(modifier) ? modifier : 0;
  }
  std::vector<Action> actions;
  for (const Shortcut& shortcut : shortcuts()) {
    const auto is_pressed = [&](int chord) {
      return (chord & ImGuiMod_Mask_) == modifiers &&
             ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), shortcut.repeats);
    };
    if (std::ranges::any_of(shortcut.chords, is_pressed) ||
        (!io.KeyCtrl && io.InputQueueCharacters.contains(shortcut.character))) {
      actions.push_back(shortcut.action);
    }
  }
  return actions;
}

}  // namespace mrscope::gui
