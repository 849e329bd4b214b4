#include "core/lesson/wording.hpp"

#include <cmath>
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kLongestFigure = 60;

/// Where `wanted` first stands outside of quotes.
std::size_t find_unquoted(std::string_view text, char wanted) {
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quote == 0 && text[at] == wanted) {
      return at;
    }
    if (quote == 0 ? text[at] == '\'' || text[at] == '"' : text[at] == quote) {
      quote = quote == 0 ? text[at] : '\0';
    }
  }
  return text.size();
}

/// `form` is empty, "size", a noun, or "copy/copies".
void add_figure(Prose& prose, const Value& value, std::string_view form) {
  const auto* const number = std::get_if<double>(&value);
  const bool is_whole =
      number != nullptr && std::abs(*number) < 1e15 && *number == std::round(*number);
  const auto whole = is_whole ? static_cast<std::int64_t>(*number) : 0;
  // Four digits may be a year or a hash, and are easy to read with no comma.
  prose.emplace_back(form == "size" && is_whole ? format_size(whole)
                     : std::abs(whole) > 9999
                         ? format_count(whole)
                         : fields_text(shortened(text_of(value), kLongestFigure)),
                     Span::Style::kFigure);
  if (!form.empty() && form != "size") {
    const std::size_t slash = form.find('/');
    prose.emplace_back(' ' + (text_of(value) == "1" ? std::string(form.substr(0, slash))
                              : slash != std::string_view::npos
                                  ? std::string(form.substr(slash + 1))
                                  : std::string(form) + 's'));
  }
}

}  // namespace

std::string plain(const Prose& prose) {
  return {std::from_range, prose | std::views::transform(&Span::text) | std::views::join};
}

Template::Template(std::string_view text, const Formula::Scope& scope) {
  bool is_code = false;
  while (!text.empty()) {
    const bool is_doubled = text.starts_with("{{") || text.starts_with("}}") ||
                            text.starts_with("``");  // stands for the sign itself
    std::size_t length = is_doubled ? 2 : 1;
    if (is_doubled || (text.front() != '{' && text.front() != '`')) {
      if (pieces_.empty() || pieces_.back().blank || pieces_.back().is_code != is_code) {
        pieces_.push_back({.is_code = is_code});
      }
      pieces_.back().text += text.front();
    } else if (text.front() == '`') {
      is_code = !is_code;
    } else {
      length = find_unquoted(text, '}') + 1;
      if (length > text.size()) {
        throw Refusal("the blank at {} has no }}. For a brace itself, write {{{{",
                      in_quotes(text, 20));
      }
      const std::string_view blank = text.substr(1, length - 2);
      const std::size_t colon = find_unquoted(blank, ':');
      pieces_.emplace_back(std::string(trimmed(blank.substr(std::min(colon + 1, blank.size())))),
                           is_code, Formula(blank.substr(0, colon), scope));
    }
    text.remove_prefix(length);
  }
}

std::vector<std::string> Template::formulas() const {
  std::vector<std::string> texts;
  for (const Piece& piece : pieces_) {
    if (piece.blank) {
      texts.push_back(piece.blank->text());
    }
  }
  return texts;
}

Prose Template::fill(const Evidence& evidence) const {
  Prose prose;
  for (const Piece& piece : pieces_) {
    if (piece.blank) {
      add_figure(prose, piece.blank->value(evidence), piece.text);
    } else {
      prose.emplace_back(printable(piece.text),
                         piece.is_code ? Span::Style::kCode : Span::Style::kPlain);
    }
  }
  return prose;
}

std::string Template::exact(const Evidence& evidence) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.blank ? text_of(piece.blank->value(evidence)) : piece.text;
  }
  return text;
}

std::string joined_lines(std::string_view text) {
  constexpr int kFirstChinese = 0x2E80;
  std::string joined;
  int last = kFirstChinese;
  for (const auto part : text | std::views::split('\n')) {
    std::string_view line = trimmed(std::string_view(part));
    joined += line.empty() || last >= kFirstChinese ? "" : " ";
    joined += line;
    while (!line.empty()) {
      last = take_character(line);
    }
  }
  return joined;
}

}  // namespace mrscope
