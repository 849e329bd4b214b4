#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/narration.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

struct SourceRow {
  std::string text;
  bool is_in_function = false;
  std::int64_t line = 0;
};

std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

bool is_plumbing(std::string_view line) {
  return line.starts_with("#include") || line.starts_with("#pragma") ||
         line.starts_with("namespace") || line.starts_with("}  // namespace");
}

/// The source without its includes and namespaces, wrapped at `letters`. A function is its first
/// line and all that is indented below that.
std::vector<SourceRow> lay_out(std::string_view source, std::string_view function,
                               std::size_t letters) {
  constexpr std::size_t kMostRows = 2000;
  std::vector<SourceRow> rows;
  std::optional<std::size_t> function_indent;
  for (std::int64_t number = 0; const auto part : source | std::views::split('\n')) {
    ++number;
    std::string line(std::from_range, part);
    std::erase(line, '\r');
    for (std::size_t tab = line.find('\t'); tab != std::string::npos && line.size() < 1000;
         tab = line.find('\t')) {
      line.replace(tab, 1, "    ");
    }
    if (rows.size() > kMostRows || is_plumbing(line) ||
        (line.empty() && (rows.empty() || rows.back().text.empty()))) {
      continue;
    }
    const std::size_t indent = indent_of(line);
    const bool closes = function_indent && !line.empty() && indent <= *function_indent;
    if (closes && !trimmed(line).starts_with('}')) {
      function_indent.reset();
    }
    if (line.contains(fmt::format("void {}(", function)) ||
        line.contains(fmt::format("def {}(", function))) {
      function_indent = indent;
    }
    std::string rest = printable(shortened(line, 1000));
    do {
      const std::size_t space =
          rest.size() > letters ? rest.rfind(' ', letters) : std::string::npos;
      const std::size_t cut =
          space != std::string::npos && space > indent + 6 ? space : rest.size();
      rows.emplace_back(rest.substr(0, cut), function_indent.has_value(), number);
      rest = cut == rest.size() ? "" : std::string(indent + 3, ' ') + rest.substr(cut);
    } while (!rest.empty());
    if (closes && trimmed(line).starts_with('}')) {
      function_indent.reset();
    }
  }
  return rows;
}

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
  const std::string_view source = scene.replay.job().source;
  // A combiner with no function of its own is the reducer.
  const bool reducer_combines = running == "combine" && !source.contains(" combine(");
  const std::string_view function = reducer_combines   ? "reduce"
                                    : !running.empty() ? running
                                    : task.is_map()    ? "map"
                                                       : "reduce";
  area = panel(ui, area, scene.words("inside.code"),
               running.empty()
                   ? ""
                   : scene.words(reducer_combines ? "inside.reducer_combines" : "inside.running",
                                 {{"function", function}}));

  const Ink ink = ui.code().sized(12);
  const std::vector<SourceRow> rows =
      lay_out(source, function, static_cast<std::size_t>((area.w - 12) / ui.width("m", ink)));
  const std::int64_t failed = failed_line(scene.replay);
  if (const std::string wanted = fmt::format("{} {} {}", scene.replay.job().name, function, failed);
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
