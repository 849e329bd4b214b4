#include <ranges>

#include "core/base/text.hpp"
#include "core/replay/narration.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

struct SourceRow {
  std::string text;
  bool is_in_function = false;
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
  for (const auto part : source | std::views::split('\n')) {
    const std::string_view line(part);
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
      rows.emplace_back(rest.substr(0, cut), function_indent.has_value());
      rest = cut == rest.size() ? "" : std::string(indent + 3, ' ') + rest.substr(cut);
    } while (!rest.empty());
    if (closes && trimmed(line).starts_with('}')) {
      function_indent.reset();
    }
  }
  return rows;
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
  if (const std::string wanted = fmt::format("{} {}", scene.replay.job().name, function);
      std::exchange(followed_, wanted) != wanted) {
    first_line_ = std::ranges::find(rows, true, &SourceRow::is_in_function) - rows.begin() - 1;
  }
  scrolling_rows(ui, area, kRow, std::ssize(rows), first_line_, [&](std::int64_t index, Rect rect) {
    const SourceRow& row = rows[index];
    if (row.is_in_function && !running.empty()) {
      ui.fill(rect.inset(-7, 0), scene.theme.card.towards(scene.theme.accent, 0.2F));
      ui.fill({rect.x - 7, rect.y, 2.5F, rect.h}, scene.theme.accent);
    }
    ui.text(rect, row.text, ink.in(row.is_in_function ? scene.theme.text : scene.theme.muted));
  });
}

}  // namespace mrscope::gui
