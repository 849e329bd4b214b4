#include "core/lesson/formula.hpp"

#include <cmath>
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

using Signs = std::vector<std::string_view>;

/// From the loosest binding to the tightest. Of two that start alike, the longer is first.
const std::array<Signs, 5> kOperators{Signs{"or"}, Signs{"and"},
                                      Signs{"==", "!=", "<=", ">=", "<", ">"}, Signs{"+", "-"},
                                      Signs{"*", "/", "%"}};

/// Bounds the depth of parsing, and the work that names built on names can ask for.
constexpr std::size_t kLongestFormula = 500;
constexpr std::size_t kMostTerms = 2000;

bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool are_equal(const Value& a, const Value& b) {
  const auto as_number = [](const Value& value) {
    return value.index() == 0 ? std::get<0>(value) : parse_number<double>(std::get<1>(value));
  };
  return a.index() == b.index() ? a == b : as_number(a) == as_number(b);
}

double apply(std::string_view sign, const Value& left, const Value& right) {
  if (sign == "==" || sign == "!=") {
    return static_cast<double>(are_equal(left, right) == (sign == "=="));
  }
  const double a = number_in(left);
  const double b = number_in(right);
  if ((sign == "/" || sign == "%") && b == 0) {
    throw Absent("{} is divided by 0", text_of(a));
  }
  switch (sign.front()) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '%':
      return std::fmod(a, b);
    default:
      return static_cast<double>((sign.front() == '<' ? a < b : a > b) ||
                                 (sign.ends_with('=') && a == b));
  }
}

}  // namespace

struct Formula::Term {
  enum class Kind : std::uint8_t { kConstant, kFact, kInRun, kRound, kOperator };

  Value value(const Evidence& evidence) const {
    switch (kind) {
      case Kind::kConstant:
        return constant;
      case Kind::kInRun:
        return parts.front()->value({evidence.other(word), evidence.other});
      case Kind::kRound:
        return std::round(number_in(parts.front()->value(evidence)));
      case Kind::kFact: {
        std::vector<Value> arguments;
        for (const auto& part : parts) {
          arguments.push_back(part->value(evidence));
        }
        return fact->read(evidence.run, arguments);
      }
      default:
        break;
    }
    const Value left = parts.front()->value(evidence);
    if (word == "and" || word == "or") {  // the right side may be Absent unless the left allows it
      return (number_in(left) != 0) == (word == "or") ? left : parts.back()->value(evidence);
    }
    return apply(word, left, parts.back()->value(evidence));
  }

  Kind kind = Kind::kConstant;
  /// An operator, or the name of a run.
  std::string word;
  std::vector<std::shared_ptr<const Term>> parts;
  const Fact* fact = nullptr;
  Value constant;
  std::size_t size = 1;
};

class Formula::Parser {
 public:
  using Pointer = std::shared_ptr<const Term>;
  using enum Term::Kind;

  Parser(std::string_view text, const Scope& scope) : rest_(text), scope_(scope) {}

  Pointer whole() {
    Pointer term = operation(0);
    if (!trimmed(rest_).empty()) {
      refuse(rest_.starts_with('=') ? "== to compare" : "an operator");
    }
    return term;
  }

 private:
  static Pointer make(Term term) {
    for (const Pointer& part : term.parts) {
      term.size += part->size;
    }
    if (term.size > kMostTerms) {
      throw Refusal("with its names written out, it passes the limit of {} terms", kMostTerms);
    }
    return std::make_shared<const Term>(std::move(term));
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Refusal("expected {} {}", wanted,
                  trimmed(rest_).empty() ? "at its end" : "at " + in_quotes(trimmed(rest_), 16));
  }

  bool take(std::string_view sign) {
    rest_ = trimmed(rest_);
    const bool runs_on = is_name_letter(sign.back()) && rest_.size() > sign.size() &&
                         is_name_letter(rest_[sign.size()]);
    const bool is_there = rest_.starts_with(sign) && !runs_on;
    rest_.remove_prefix(is_there ? sign.size() : 0);
    return is_there;
  }

  std::string_view take_while(auto belongs) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Pointer operation(std::size_t level) {
    if (level == kOperators.size()) {
      return operand();
    }
    Pointer term = operation(level + 1);
    const Signs& signs = kOperators[level];
    for (auto sign = signs.begin(); sign != signs.end();) {
      if (take(*sign)) {
        term = make({kOperator, std::string(*sign), {term, operation(level + 1)}});
        sign = signs.begin();
      } else {
        ++sign;
      }
    }
    return term;
  }

  Pointer up_to_bracket() {
    Pointer term = operation(0);
    if (!take(")")) {
      refuse(")");
    }
    return term;
  }

  Pointer operand() {
    if (take("(")) {
      return up_to_bracket();
    }
    if (take("-")) {
      return make({kOperator, "-", {make({}), operand()}});
    }
    for (const std::string_view quote : {"'", "\""}) {
      if (take(quote)) {
        const std::string text(take_while([&](char c) { return c != quote.front(); }));
        if (!take(quote)) {
          refuse("a closing quote");
        }
        return make({.constant = text});
      }
    }
    if (const auto digits = take_while([](char c) { return (c >= '0' && c <= '9') || c == '.'; });
        !digits.empty()) {
      const std::optional<double> number = parse_number<double>(digits);
      return number ? make({.constant = *number}) : throw Refusal("{} is no number", digits);
    }
    const std::string name(take_while(is_name_letter));
    if (name.empty()) {
      refuse("a name, a number or 'text' in straight quotes");
    }
    if (!take(".")) {
      return named(name);
    }
    if (!std::ranges::contains(scope_.runs, name)) {
      throw Refusal("there is no run {}. Did you mean {}?", name,
                    nearest_name(name, Signs(scope_.runs.begin(), scope_.runs.end())));
    }
    return make({kInRun, name, {operand()}});
  }

  Pointer named(const std::string& name) {
    if (const auto own = scope_.names.find(name); own != scope_.names.end()) {
      return own->second.term_;
    }
    if (name == "true" || name == "false") {
      return make({.constant = name == "true" ? 1.0 : 0.0});
    }
    if (name == "round" && take("(")) {
      return make({.kind = kRound, .parts = {up_to_bracket()}});
    }
    const bool is_counter = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    const auto fact =
        std::ranges::find(facts(), is_counter ? "counter" : std::string_view(name), &Fact::name);
    if (fact == facts().end()) {
      Signs known(std::from_range, facts() | std::views::transform(&Fact::name));
      known.append_range(scope_.names | std::views::keys);
      throw Refusal("there is no fact {0}. Did you mean {1}, or the text '{0}' in quotes?", name,
                    nearest_name(name, known));
    }
    Term term{.kind = kFact, .fact = &*fact};
    if (is_counter) {
      term.parts = {make({.constant = name})};
    } else if (!fact->parameter.empty() && take("(")) {
      term.parts = {up_to_bracket()};
    } else if (!fact->parameter.empty() && !fact->parameter.starts_with('[')) {
      throw Refusal("{0} needs an argument, as in {0}({1})", name, fact->parameter);
    }
    return make(std::move(term));
  }

  std::string_view rest_;
  const Scope& scope_;
};

Formula::Formula(std::string_view text, const Scope& scope) : text_(trimmed(text)) {
  try {
    if (text.size() > kLongestFormula) {
      throw Refusal("it passes the limit of {} letters", kLongestFormula);
    }
    term_ = Parser(text, scope).whole();
  } catch (const Refusal& problem) {
    throw Refusal("in the formula {}: {}", in_quotes(text, 60), problem.what());
  }
}

Value Formula::value(const Evidence& evidence) const { return term_->value(evidence); }

std::string Formula::worked_out(const Evidence& evidence) const {
  if (term_->kind != Term::Kind::kOperator || is_name_letter(term_->word.front())) {
    return text_;
  }
  return fmt::format("{}, which is {} {} {}", text_, text_of(term_->parts.front()->value(evidence)),
                     term_->word, text_of(term_->parts.back()->value(evidence)));
}

}  // namespace mrscope
