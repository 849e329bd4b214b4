// The lessons that come with mrscope. They lie in share/mrscope/lessons, beside the programs' bin.
#pragma once

#include "core/lesson/lesson.hpp"

namespace mrscope {

struct CourseEntry {
  /// From 1, in teaching order.
  std::int64_t number = 0;
  /// Its file's name without the number, such as "tour".
  std::string name;
  fs::path path;
};

/// Empty if the folder is not there.
std::vector<CourseEntry> course();

/// By its number or its name.
std::optional<CourseEntry> find_in_course(std::string_view name);

/// It is trusted, as the program itself is. It holds its jobs' code in memory, so that a student's
/// edits never change the course.
Lesson load_from_course(const CourseEntry& entry);

}  // namespace mrscope
