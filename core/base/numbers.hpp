// Numbers as people write and read them.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/clock.hpp"

namespace mrscope {

/// The number that is all of `text`, if it is a finite one that fits T.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  T number{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem != std::errc() || end != text.end() || number * 0 != 0) {
    return std::nullopt;
  }
  return number;
}

/// "160", "160B", "4 KB", "1.5MiB", "2g". As in Hadoop, every unit is a power of 1024.
std::optional<std::int64_t> parse_size(std::string_view text);

/// The shortest text that reads back as the same number. A whole one ends in ".0", as in Java.
std::string format_double(double number);

/// "160 B", "1.5 MiB"
std::string format_size(std::int64_t bytes);

/// "41 µs", "1.25 s"
std::string format_duration(Nanos duration);

/// "1,234,567"
std::string format_count(std::int64_t count);

/// As format_count below `exact_below`, and from there on like "47.5 M".
std::string format_short_count(std::int64_t count, std::int64_t exact_below);

/// "1 spill", "2 spills"
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace mrscope
