#include "core/base/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

#include "core/base/text.hpp"

namespace mrscope {
namespace {

/// Three significant digits in the largest unit that keeps the number at 1 or more.
std::string in_units(std::int64_t amount, double step, std::span<const char* const> units) {
  auto scaled = static_cast<double>(amount);
  std::size_t unit = 0;
  for (; std::abs(scaled) >= step - 0.5 && unit + 1 < units.size(); ++unit) {
    scaled /= step;
  }
  return std::abs(scaled) >= 999.5 ? fmt::format("{:.0f} {}", scaled, units[unit])
                                   : fmt::format("{:.3g} {}", scaled, units[unit]);
}

}  // namespace

std::optional<std::int64_t> parse_size(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789. "), text.size());
  std::string unit;
  to_lower_case(trimmed(text.substr(digits)), unit);
  std::optional<double> bytes = parse_number<double>(trimmed(text.substr(0, digits)));
  const std::size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit.front());
  const std::string_view ending = std::string_view(unit).substr(unit.empty() ? 0 : 1);
  const bool ends_well = ending.empty() || (power > 0 && (ending == "b" || ending == "ib"));
  if (!bytes || power == std::string_view::npos || !ends_well) {
    return std::nullopt;
  }
  *bytes *= std::pow(1024.0, power);
  return *bytes < 0x1p63 ? static_cast<std::int64_t>(*bytes) : INT64_MAX;
}

std::string format_double(double number) {
  const std::string digits = fmt::to_string(number);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

std::string format_size(std::int64_t bytes) {
  return in_units(bytes, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string format_duration(Nanos duration) {
  return in_units(duration, 1000, std::array{"ns", "µs", "ms", "s"});
}

std::string format_count(std::int64_t count) {
  const std::string digits = fmt::format("{}", fmt::group_digits(std::abs(count)));
  return count < 0 ? "-" + digits : digits;
}

std::string format_short_count(std::int64_t count, std::int64_t exact_below) {
  return count < exact_below ? format_count(count)
                             : in_units(count, 1000, std::array{"", "k", "M", "G", "T", "P", "E"});
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace mrscope
