#include "gui/model/preferences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/replay/flat_toml.hpp"

namespace mrscope::gui {
namespace {

fs::path preferences_file() {
  const fs::path home = environment_variable("HOME").value_or("/");
  return fs::path(environment_variable("XDG_CONFIG_HOME").value_or(home / ".config")) /
         "mrscope/preferences.toml";
}

}  // namespace

Preferences Preferences::load() try {
  FlatToml saved = read_flat_toml(read_file(preferences_file()));
  return {.theme = saved["theme"] == "light" ? "light" : "dark",
          .language = saved["language"] == "zh" ? "zh" : "en",
          .speed = std::clamp(parse_number<double>(saved["speed"]).value_or(1), kSlowestSpeed,
                              kFastestSpeed),
          .zoom = std::clamp(parse_number<float>(saved["zoom"]).value_or(1), kSmallestZoom, 1.0F),
          .full_screen = saved["full_screen"] == "true"};
} catch (const std::runtime_error&) {
  return {};
}

void Preferences::save() const try {
  fs::create_directories(preferences_file().parent_path());
  write_file(preferences_file(), write_flat_toml({{"theme", theme},
                                                  {"language", language},
                                                  {"speed", fmt::to_string(speed)},
                                                  {"zoom", fmt::to_string(zoom)},
                                                  {"full_screen", fmt::to_string(full_screen)}}));
} catch (const std::runtime_error& problem) {
  fmt::print(stderr, "note: the preferences were not saved: {}\n", problem.what());
}

}  // namespace mrscope::gui
