#include "gui/model/preferences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/binary_text.hpp"
#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/replay/flat_toml.hpp"

namespace mrscope::gui {
namespace {

constexpr std::size_t kMostRecent = 6;

fs::path preferences_file() {
  const fs::path home = environment_variable("HOME").value_or("/");
  return fs::path(environment_variable("XDG_CONFIG_HOME").value_or(home / ".config")) /
         "mrscope/preferences.toml";
}

}  // namespace

Preferences Preferences::load() try {
  FlatToml saved = read_flat_toml(read_file(preferences_file()));
  Preferences loaded{
      .theme = saved["theme"] == "light" ? "light" : "dark",
      .language = saved["language"] == "zh" ? "zh" : "en",
      .speed = std::clamp(parse_number<double>(saved["speed"]).value_or(1), kSlowestSpeed,
                          kFastestSpeed),
      .zoom = std::clamp(parse_number<float>(saved["zoom"]).value_or(1), kSmallestZoom, 1.0F),
      .full_screen = saved["full_screen"] == "true"};
  for (const auto& [key, value] : saved) {
    const fs::path name = key;  // lesson.NAME.FIELD, or recent.N
    if (key.starts_with("recent.") && loaded.recent.size() < kMostRecent) {
      loaded.recent.push_back(to_bytes_binary(value));
    } else if (key.starts_with("lesson.") && name.stem().has_extension()) {
      LessonProgress& progress = loaded.lessons[name.stem().extension().native().substr(1)];
      const std::int64_t number = std::max(parse_number<int>(value).value_or(0), 0);
      progress.is_done = progress.is_done || (key.ends_with(".done") && value == "true");
      progress.stop = key.ends_with(".stop") ? number : progress.stop;
      progress.right = key.ends_with(".right") ? number : progress.right;
      progress.asked = key.ends_with(".asked") ? number : progress.asked;
    }
  }
  return loaded;
} catch (const std::runtime_error&) {
  return {};
}

void Preferences::save() const try {
  fs::create_directories(preferences_file().parent_path());
  FlatToml entries{{"theme", theme},
                   {"language", language},
                   {"speed", fmt::to_string(speed)},
                   {"zoom", fmt::to_string(zoom)},
                   {"full_screen", fmt::to_string(full_screen)}};
  for (const auto& [name, progress] : lessons) {
    entries[fmt::format("lesson.{}.stop", name)] = fmt::to_string(progress.stop);
    entries[fmt::format("lesson.{}.done", name)] = fmt::to_string(progress.is_done);
    entries[fmt::format("lesson.{}.right", name)] = fmt::to_string(progress.right);
    entries[fmt::format("lesson.{}.asked", name)] = fmt::to_string(progress.asked);
  }
  // A path may be any bytes, and TOML holds only UTF-8.
  for (std::size_t index = 0; index < recent.size(); ++index) {
    entries[fmt::format("recent.{}", index)] = to_string_binary(recent[index]);
  }
  write_file(preferences_file(), write_flat_toml(entries));
} catch (const std::runtime_error& problem) {
  fmt::print(stderr, "note: the preferences were not saved: {}\n", problem.what());
}

void Preferences::add_recent(const fs::path& file) {
  const std::string path = fs::weakly_canonical(fs::absolute(file));
  std::erase(recent, path);
  recent.insert(recent.begin(), path);
  recent.resize(std::min(recent.size(), kMostRecent));
}

}  // namespace mrscope::gui
