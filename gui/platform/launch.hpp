// What `view` and `render` do with their flags.
#pragma once

#include "core/cli/window_commands.hpp"
#include "gui/platform/gl_window.hpp"

namespace mrscope::gui {

ExitStatus view(const WindowArguments& arguments);
ExitStatus render(const WindowArguments& arguments);

/// A trace, or a scenario or a lesson's main run once it has run.
std::shared_ptr<const Run> load_run(const fs::path& path, bool is_trusted,
                                    const std::atomic<bool>& cancel);

struct LessonSource {
  Lesson lesson;
  /// If it is one of the course.
  std::optional<CourseEntry> entry;
};

/// A lesson's file, or where there is no such file, a number or a name in the course. Flags that do
/// not go with what is found are a Refusal.
std::optional<LessonSource> find_lesson(const WindowArguments& arguments);
/// From 0, for what --stop counts from 1.
std::size_t parse_stop(std::string_view text, const Lesson& lesson);
void open_lesson(App& app, LessonSource source, std::optional<std::size_t> stop);
/// Writes the handout, or a PNG of one stop. Returns where.
fs::path render_lesson(LessonSource source, const WindowArguments& arguments, bool is_handout,
                       const std::atomic<bool>& cancel);

PixelSize parse_pixel_size(const std::string& text, PixelSize by_default);

/// Applies --theme, --language, --java and --bare.
void choose_look(App& app, const WindowArguments& arguments);
/// Whether any flag says what to show of a run.
bool has_run_flags(const WindowArguments& arguments);
/// Applies those, and the look.
void stage_app(App& app, const WindowArguments& arguments, const std::atomic<bool>& cancel);

}  // namespace mrscope::gui
