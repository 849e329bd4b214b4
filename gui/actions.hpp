// What keys, the menu and buttons can ask of the window. The key overlay is drawn from this list.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace mrscope::gui {

enum class Action : std::uint8_t {
  kPlay,
  kForward,
  kBack,
  kOneStep,
  kOneBack,
  kNextTask,
  kLastTask,
  kNextStage,
  kLastStage,
  kStart,
  kEnd,
  kFaster,
  kSlower,
  kClock,
  kSearch,
  kWholeWay,
  kPin,
  kGallery,
  kSandbox,
  kInput,
  kEdit,
  kPaste,
  kOpen,
  kExport,
  kTheme,
  kLanguage,
  kFullScreen,
  kSmaller,
  kLarger,
  kDismiss,
  kKeys,
  kQuit,
};

using Act = std::function<void(Action)>;

struct Shortcut {
  Action action;
  /// Its text is action.NAME.
  std::string_view name;
  std::string_view label;
  /// ImGui key chords.
  std::vector<int> chords;
  /// Or a typed character, for signs whose key depends on the keyboard's layout.
  char character = 0;
  bool repeats = false;
  bool is_in_menu = false;
};

std::span<const Shortcut> shortcuts();

/// What the keys of this frame ask for.
std::vector<Action> pressed_actions();

}  // namespace mrscope::gui
