#include "core/cli/window_commands.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/job/stage.hpp"
#include "core/lesson/course.hpp"

namespace mrscope {
namespace {

std::vector<std::string> view_names() {
  return {"flow", "task", "timeline", "counters", "table", "compare", "cluster"};
}

std::vector<std::string> stage_names() {
  return names_of(Stage()) | std::ranges::to<std::vector<std::string>>();
}

std::vector<std::string> lesson_names() {
  return course() | std::views::transform(&CourseEntry::name) | std::ranges::to<std::vector>();
}

void add_picture_flags(Command& command, WindowArguments& into) {
  command.suggest("SOURCE", lesson_names);
  command.optional("--view", "NAME", into.view,
                   fmt::format("One of {} (default: flow)", fmt::join(view_names(), ", ")));
  command.suggest("--view", view_names);
  command.optional(
      "--step", "WHERE", into.step,
      fmt::format("A step's number, end, or a stage: {}", fmt::join(stage_names(), ", ")));
  command.suggest("--step", stage_names);
  command.optional("--key", "KEY", into.key, "Light up this key's way");
  command.optional("--size", "WxH", into.size, "In pixels, such as 1920x1080");
  command.optional("--theme", "NAME", into.theme, "The colours", {"dark", "light"});
  command.optional("--language", "CODE", into.language, "English or Simplified Chinese",
                   {"en", "zh"});
  command.optional("--clock", "NAME", into.clock, "Causal steps, or real time stretched",
                   {"story", "measured"});
  command.optional("--round", "N", into.round, "Which round of a pipeline, from 1");
  command.optional("--stop", "N", into.stop,
                   "A lesson's stop, from 1. With a ? after it, its question is still open");
  command.flag("--java", into.java, "Show a built-in job's Java twin in the Task view");
  command.flag("--trust", into.trust, "Run a Python or Streaming job's code without asking");
  command.optional("--pin", "FILE", into.pin, "A trace, job history or scenario to compare with");
}

}  // namespace

void add_window_commands(Command mrscope, const WindowAction& view, const WindowAction& render) {
  const auto arguments = std::make_shared<WindowArguments>();
  Command window =
      mrscope.subcommand("view", "Replay a run in a window", "mrscope view out/_trace.mrt");
  window.optional("SOURCE", "", arguments->source,
                  "A lesson's number, name or file, a trace, an output folder, a job history, a "
                  "scenario, a job or a text file (default: the gallery of lessons)");
  window.repeated("IN", "", "After a job or a text file, files and folders to run on",
                  [=](const std::string& path) { arguments->inputs.push_back(path); });
  window.optional("--encoding", "NAME", arguments->encoding, "Of those files, if it is not UTF-8");
  add_picture_flags(window, *arguments);
  window.action([=] { return view(*arguments); });

  Command picture =
      mrscope.subcommand("render", "Draw a picture, a video or a lesson's handout, with no display",
                         "mrscope render scenarios/demo.toml --step shuffle -o shuffle.png");
  picture.required(
      "SOURCE", arguments->source,
      "A trace, an output folder, a job history, a scenario, or a lesson's number, name or file");
  picture.optional("-o,--output", "FILE", arguments->output,
                   "A .png of one step, a .gif or .mp4 of the whole run or of the stage in --step, "
                   "or a lesson's handout as .html (default for a lesson: NAME.html)");
  add_picture_flags(picture, *arguments);
  picture.flag("--bare", arguments->bare, "Draw the view alone, with no controls and no narration");
  picture.optional("--speed", "FACTOR", arguments->speed, "How fast a video plays (default: 2)");
  picture.action([=] { return render(*arguments); });
}

ExitStatus start_window_program(const std::vector<std::string>& words) {
  const fs::path program = program_folder() / "mrscope-gui";
  if (!fs::exists(program)) {
    throw Error("{} is missing. Build it with `./run build`, or with -DMRSCOPE_GUI=ON",
                program.native());
  }
  replace_process(program, words);
}

}  // namespace mrscope
