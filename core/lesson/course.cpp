#include "core/lesson/course.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/installation.hpp"
#include "core/base/numbers.hpp"

namespace mrscope {

std::vector<CourseEntry> course() {
  const fs::path folder = shared_file("lessons");
  std::vector<CourseEntry> entries;
  for (const fs::path& path :
       fs::is_directory(folder) ? list_folder(folder) : std::vector<fs::path>()) {
    const std::string stem = path.stem();
    const std::size_t dash = stem.find('-');
    if (const auto number = parse_number<std::int64_t>(stem.substr(0, dash));
        number && path.extension() == ".toml") {
      entries.emplace_back(*number, stem.substr(dash + 1), path);
    }
  }
  return entries;
}

std::optional<CourseEntry> find_in_course(std::string_view name) {
  for (const CourseEntry& entry : course()) {
    if (entry.name == name || entry.path.stem() == name ||
        entry.number == parse_number<std::int64_t>(name)) {
      return entry;
    }
  }
  return std::nullopt;
}

Lesson load_from_course(const CourseEntry& entry) {
  std::optional<Lesson> lesson = load_lesson(entry.path);
  if (!lesson) {
    throw Refusal("{} has no [[stop]], so it is no lesson", entry.path.native());
  }
  lesson->trust();
  lesson->hold_sources();
  return *lesson;
}

}  // namespace mrscope
