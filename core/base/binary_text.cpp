#include "core/base/binary_text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {
namespace {

void append_escaped(Bytes bytes, Bytes also_escaped, std::string& text) {
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '\\' && !also_escaped.contains(byte)) {
      text += byte;
    } else {
      fmt::format_to(std::back_inserter(text), "\\x{:02X}", static_cast<unsigned char>(byte));
    }
  }
}

}  // namespace

std::string to_string_binary(Bytes bytes) {
  std::string text;
  append_escaped(bytes, "", text);
  return text;
}

std::string to_bytes_binary(std::string_view text) {
  constexpr std::size_t kEscape = 4;
  std::string bytes;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape =
        text.size() >= kEscape && text.starts_with("\\x") &&
        std::from_chars(&text[2], text.data() + kEscape, byte, 16).ptr == text.data() + kEscape;
    bytes += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? kEscape : 1);
  }
  return bytes;
}

std::string to_list_binary(const std::vector<std::string>& items) {
  std::string text;
  for (std::string_view comma; const std::string& item : items) {
    text += std::exchange(comma, ",");
    append_escaped(item, ",", text);
  }
  return text;
}

std::vector<std::string> from_list_binary(std::string_view text) {
  std::vector<std::string> items;
  for (const auto item : std::views::split(text, ',')) {
    items.push_back(to_bytes_binary(std::string_view(item)));
  }
  return items;
}

std::string readable_value(Bytes bytes) {
  std::string text = printable(bytes);
  if (text != bytes && bytes.size() == sizeof(double)) {
    // Any eight bytes spell some double. Those that were meant otherwise mostly spell a huge or
    // a tiny one.
    const auto number = std::bit_cast<double>(load_big_endian<std::int64_t>(bytes.data()));
    if (number == 0 || (std::abs(number) > 1e-15 && std::abs(number) < 1e15)) {
      return format_double(number);
    }
  }
  return text;
}

}  // namespace mrscope
