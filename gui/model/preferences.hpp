#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace mrscope::gui {

struct LessonProgress {
  /// Where the student was last, from 0.
  std::int64_t stop = 0;
  bool is_done = false;
  /// Of the answers on the last way through.
  std::int64_t right = 0;
  std::int64_t asked = 0;

  bool operator==(const LessonProgress&) const = default;
};

/// What the window remembers, in ~/.config/mrscope/preferences.toml.
struct Preferences {
  /// A file that is missing or spoilt gives the defaults.
  static Preferences load();
  /// A file that cannot be written is passed over: the window works without it.
  void save() const;
  void add_recent(const fs::path& file);

  std::string theme = "dark";
  std::string language = "en";
  double speed = 1;
  /// Below 1, all is drawn smaller and more of it fits.
  float zoom = 1;
  bool full_screen = false;
  /// Of the course's lessons, by name.
  std::map<std::string, LessonProgress> lessons;
  /// Files that were opened, the latest first.
  std::vector<std::string> recent;

  bool operator==(const Preferences&) const = default;
};

constexpr float kSmallestZoom = 0.5F;
constexpr double kSlowestSpeed = 0.25;
constexpr double kFastestSpeed = 32;

}  // namespace mrscope::gui
