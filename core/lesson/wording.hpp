// A lesson's sentences, with blanks that the run fills in: "Map 0 spills {spills(0):time}".
#pragma once

#include "core/lesson/formula.hpp"

namespace mrscope {

struct Span {
  enum class Style : std::uint8_t { kPlain, kFigure, kCode };

  std::string text;
  Style style = Style::kPlain;

  bool operator==(const Span&) const = default;
};

/// Text to be read. What came from the run, and what stood in backticks, are spans of their own.
using Prose = std::vector<Span>;

std::string plain(const Prose& prose);

class Template {
 public:
  Template() = default;
  /// A mistake in a blank is a Refusal.
  Template(std::string_view text, const Formula::Scope& scope);

  bool empty() const { return pieces_.empty(); }
  std::vector<std::string> formulas() const;

  // Both throw Absent.
  /// For people: figures have commas and nouns, and a user's text is short and visible.
  Prose fill(const Evidence& evidence) const;
  /// For naming a key or a place: every figure exactly as it is.
  std::string exact(const Evidence& evidence) const;

 private:
  struct Piece {
    /// Of a blank, what follows its colon.
    std::string text;
    bool is_code = false;
    std::optional<Formula> blank;
  };

  std::vector<Piece> pieces_;
};

/// A text in each language that it was written in.
template <class Text>
struct Translated {
  /// One that is missing is given in another.
  const Text& in(std::string_view language) const {
    static const Text none;
    const auto found = texts.find(language);
    return found != texts.end() ? found->second : texts.empty() ? none : texts.begin()->second;
  }

  std::map<std::string, Text, std::less<>> texts;
};

/// As one paragraph. A line's end becomes a space, but not after Chinese, which has none.
std::string joined_lines(std::string_view text);

}  // namespace mrscope
