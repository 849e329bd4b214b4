#pragma once

#include <string>

namespace mrscope::gui {

/// What the window remembers, in ~/.config/mrscope/preferences.toml.
struct Preferences {
  /// A file that is missing or spoilt gives the defaults.
  static Preferences load();
  /// A file that cannot be written is passed over: the window works without it.
  void save() const;

  std::string theme = "dark";
  std::string language = "en";
  double speed = 1;
  /// Below 1, all is drawn smaller and more of it fits.
  float zoom = 1;
  bool full_screen = false;

  bool operator==(const Preferences&) const = default;
};

constexpr float kSmallestZoom = 0.5F;
constexpr double kSlowestSpeed = 0.25;
constexpr double kFastestSpeed = 32;

}  // namespace mrscope::gui
