#include "core/scenario/answer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace mrscope {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_whole(std::string_view number) { return number.find_first_of(".eE") == std::string::npos; }

/// What its last printed digit is worth, as in 0.01 for 2.50.
double last_digit(std::string_view number) {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  const std::size_t point = number.find('.');
  const int decimals = point < mark ? static_cast<int>(mark - point - 1) : 0;
  const int exponent =
      mark < number.size() ? parse_number<int>(number.substr(mark + 1)).value_or(0) : 0;
  // With one decimal only, a step of it is more likely a wrong answer than a rounded one.
  return decimals < 2 ? 0 : std::pow(10.0, exponent - decimals);
}

}  // namespace

Answer::Line::Line(std::string whole) : text(std::move(whole)) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    double value = 0;
    const bool starts_number = is_digit(*at) || (*at == '-' && at + 1 != end && is_digit(at[1]));
    const auto [after, problem] = std::from_chars(at, starts_number ? end : at, value);
    if (problem == std::errc()) {
      numbers.emplace_back(value, std::string(at, after));
      shape += '\n';  // which no line holds
      at = after;
    } else {
      shape += *at++;
    }
  }
}

bool Answer::comes_before(const Line& a, const Line& b) {
  if (a.shape != b.shape) {
    return a.shape < b.shape;
  }
  const auto order = std::lexicographical_compare_three_way(
      a.numbers.begin(), a.numbers.end(), b.numbers.begin(), b.numbers.end(),
      [](const Number& x, const Number& y) { return x.value <=> y.value; });
  return order != 0 ? order < 0 : a.text < b.text;
}

bool Answer::is_alike(const Line& a, const Line& b) {
  constexpr double kTolerance = 1e-9;
  return a.shape == b.shape &&
         std::ranges::equal(a.numbers, b.numbers, [](const Number& x, const Number& y) {
           if (is_whole(x.text) && is_whole(y.text)) {
             return x.text == y.text;
           }
           const double size = std::max({1.0, std::abs(x.value), std::abs(y.value)});
           // A sum that is off in its last bit may be rounded for print to the next digit.
           const double printed =
               x.text.size() > y.text.size() ? last_digit(x.text) : last_digit(y.text);
           return std::abs(x.value - y.value) <= (kTolerance * size) + printed;
         });
}

Answer::Answer(std::vector<std::string> lines, std::string error) : error_(std::move(error)) {
  for (std::string& line : lines) {
    lines_.emplace_back(std::move(line));
  }
  std::ranges::sort(lines_, comes_before);
}

Answer Answer::of(const ScenarioRun& run) {
  std::vector<std::string> lines;
  if (run.result().succeeded()) {
    run.each_output_line([&](std::string_view line) { lines.emplace_back(line); });
  }
  return Answer(std::move(lines), run.result().error);
}

std::vector<std::string> Answer::lines_not_in(const Answer& other) const {
  std::vector<std::string> missing;
  auto theirs = other.lines_.begin();
  for (const Line& line : lines_) {
    while (theirs != other.lines_.end() && !is_alike(*theirs, line) &&
           comes_before(*theirs, line)) {
      ++theirs;
    }
    if (theirs != other.lines_.end() && is_alike(*theirs, line)) {
      ++theirs;
    } else {
      missing.push_back(line.text);
    }
  }
  return missing;
}

bool Answer::agrees_with(const Answer& other) const {
  return error_.empty() == other.error_.empty() &&
         std::ranges::equal(lines_, other.lines_, is_alike);
}

}  // namespace mrscope
