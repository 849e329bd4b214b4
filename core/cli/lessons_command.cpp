#include "core/cli/commands.hpp"
#include "core/lesson/course.hpp"

namespace mrscope {
namespace {

ExitStatus list_lessons(std::string_view language) {
  const std::vector<CourseEntry> entries = course();
  if (entries.empty()) {
    throw Error("share/mrscope/lessons is missing beside this program's folder. Run `./run build`");
  }
  for (const CourseEntry& entry : entries) {
    print_result(fmt::format("{:>2}  {:<16}  {}\n", entry.number, entry.name,
                             load_from_course(entry).title.in(language)));
  }
  return kExitDone;
}

}  // namespace

void add_lessons_command(Command mrscope) {
  const auto language = std::make_shared<std::string>("en");
  Command command = mrscope.subcommand(
      "lessons", "List the course. view and render take a lesson's number or name",
      "mrscope lessons --language zh");
  command.optional("--language", "CODE", *language, "en (the default) or zh", {"en", "zh"});
  command.action([=] { return list_lessons(*language); });
}

}  // namespace mrscope
