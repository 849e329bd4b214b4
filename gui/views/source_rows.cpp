#include "gui/views/source_rows.hpp"

#include <fmt/format.h>

#include <ranges>

#include "core/base/text.hpp"

namespace mrscope::gui {
namespace {

std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

bool is_plumbing(std::string_view line) {
  return line.starts_with("#include") || line.starts_with("#pragma") ||
         line.starts_with("namespace") || line.starts_with("}  // namespace") ||
         (line.starts_with("import ") && line.ends_with(';'));
}

/// A function is its first line and all that is indented below that.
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

}  // namespace

std::span<const SourceRow> SourceRows::of(std::string_view source, std::string_view function,
                                          std::size_t letters) {
  if (source != source_ || function != function_ || letters != letters_) {
    source_ = source;
    function_ = function;
    letters_ = letters;
    rows_ = lay_out(source, function, letters);
  }
  return rows_;
}

}  // namespace mrscope::gui
