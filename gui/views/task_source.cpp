#include "core/base/numbers.hpp"
#include "core/jobs/built_in.hpp"
#include "core/replay/narration.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

/// The line of the job's file that the run's error names, or 0.
std::int64_t failed_line(const Replay& replay) {
  const std::string place = fs::path(replay.job().name).filename().native() + ':';
  std::string_view error = replay.trace().end().error;
  const std::size_t found = error.find(place);
  error.remove_prefix(found == std::string_view::npos ? error.size() : found + place.size());
  return parse_number<std::int64_t>(error.substr(0, error.find(':'))).value_or(0);
}

}  // namespace

void SourcePanel::draw(Scene& scene, TaskId task, Rect area) {
  constexpr float kRow = 17;
  Canvas& ui = scene.ui;
  const std::string_view running =
      scene.step.task == task ? running_function(scene.replay, scene.step) : "";
  const event::Job& job = scene.replay.job();
  if (twin_of_ != job.name) {
    twin_of_ = job.name;
    twin_ = java_twin_of(job.name);
  }
  const bool shows_java = scene.session.shows_java && !twin_.empty();
  const std::string_view source = shows_java ? twin_ : job.source;
  // A combiner with no function of its own is the reducer.
  const bool reducer_combines = running == "combine" && !source.contains(" combine(");
  const std::string_view function = reducer_combines   ? "reduce"
                                    : !running.empty() ? running
                                    : task.is_map()    ? "map"
                                                       : "reduce";
  ui.landmark("code", area);
  area = panel(ui, area, scene.words("inside.code"),
               running.empty()
                   ? ""
                   : scene.words(reducer_combines ? "inside.reducer_combines" : "inside.running",
                                 {{"function", function}}));
  if (!twin_.empty()) {
    const std::array<std::string, 2> languages = {"C++", "Java"};
    const Rect choice = area.take_bottom(24, 4).take_right(120);
    if (const auto chosen = segments(ui, choice, languages, shows_java ? 1 : 0)) {
      scene.session.shows_java = chosen == 1;
    }
  }

  const Ink ink = ui.code().sized(12);
  const std::span<const SourceRow> rows =
      rows_.of(source, function, static_cast<std::size_t>((area.w - 12) / ui.width("m", ink)));
  const std::int64_t failed = failed_line(scene.replay);
  if (const std::string wanted = fmt::format("{} {} {} {}", job.name, function, failed, shows_java);
      std::exchange(followed_, wanted) != wanted) {
    first_line_ =
        failed > 0 ? std::ranges::lower_bound(rows, failed, {}, &SourceRow::line) - rows.begin() - 3
                   : std::ranges::find(rows, true, &SourceRow::is_in_function) - rows.begin() - 1;
    first_line_ =
        first_line_ + 1 == std::ssize(rows) ? 0 : first_line_;  // a script has no such function
  }
  scrolling_rows(ui, area, kRow, std::ssize(rows), first_line_, [&](std::int64_t index, Rect rect) {
    const SourceRow& row = rows[index];
    if (row.line == failed || (row.is_in_function && !running.empty())) {
      const Color mark = row.line == failed ? scene.theme.error : scene.theme.accent;
      ui.fill(rect.inset(-7, 0), scene.theme.card.towards(mark, row.line == failed ? 0.34F : 0.2F));
      ui.fill({rect.x - 7, rect.y, 2.5F, rect.h}, mark);
    }
    ui.text(
        rect, row.text,
        ink.in(row.is_in_function || row.line == failed ? scene.theme.text : scene.theme.muted));
  });
}

}  // namespace mrscope::gui
