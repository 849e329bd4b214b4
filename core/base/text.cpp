#include "core/base/text.hpp"

#include <fmt/format.h>
#include <simdutf.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace mrscope {
namespace {

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

std::string escaped(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const int character = take_character(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    const std::size_t named = std::string_view("\t\n\r\f").find(bytes);
    if (character < 0) {
      for (const char byte : bytes) {
        shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
      }
    } else if (!is_invisible(character) || kept.contains(bytes)) {
      shown += bytes;
    } else if (named != std::string_view::npos) {
      shown += {'\\', "tnrf"[named]};
    } else {
      shown += fmt::format("<U+{:04X}>", character);
    }
  }
  return shown;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == b[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_ascii(std::string_view text) { return simdutf::validate_ascii(text.data(), text.size()); }

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  const simdutf::result result = simdutf::validate_utf8_with_errors(text.data(), text.size());
  if (result.error == simdutf::SUCCESS) {
    return std::nullopt;
  }
  return result.count;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  return icu::UnicodeString::fromUTF8(piece(text)).toUTF8String(valid);
}

int take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  std::int32_t length = 0;
  UChar32 character = 0;
  U8_NEXT(bytes, length, size, character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's
  text.remove_prefix(length);
  return character;
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && U8_IS_TRAIL(text[at])) {
    --at;
  }
  return at;
}

void to_lower_case(std::string_view text, std::string& lowered) {
  if (is_ascii(text)) {
    // Whole pieces of a fixed size, which the compiler makes into vector instructions.
    constexpr std::size_t kPiece = 16;
    lowered.resize_and_overwrite(text.size() + kPiece, [&](char* to, std::size_t /*room*/) {
      std::ranges::copy(text, to);
      for (char* piece = to; piece < to + text.size(); piece += kPiece) {
        for (char& c : std::span<char, kPiece>(piece, kPiece)) {
          c = static_cast<char>(c + (c >= 'A' && c <= 'Z' ? 32 : 0));
        }
      }
      return text.size();
    });
    return;
  }
  lowered.clear();
  icu::StringByteSink<std::string> sink(&lowered);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower("", 0, piece(text), sink, nullptr, status);
}

bool is_invisible(int character) {
  if (character >= ' ' && character <= '~') {
    return false;
  }
  return (U_GET_GC_MASK(character) & (U_GC_C_MASK | U_GC_Z_MASK)) != 0 ||
         u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

std::string printable(std::string_view text) { return escaped(text, ""); }

std::string printable_lines(std::string_view text) { return escaped(text, "\t\n"); }

std::string shortened(std::string_view text, std::size_t characters) {
  std::string_view rest = text;
  for (; characters > 0 && !rest.empty(); --characters) {
    take_character(rest);
  }
  return std::string(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "…");
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') {
    text.remove_prefix(1);
  }
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') {
    text.remove_suffix(1);
  }
  return text;
}

std::string csv_field(std::string_view text) {
  const bool is_formula = !text.empty() && std::string_view("=+-@\t\r").contains(text.front());
  if (!is_formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string field = is_formula ? "\"'" : "\"";
  for (const char letter : text) {
    field.append(letter == '"' ? 2 : 1, letter);
  }
  return field + '"';
}

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestName = 200;
  return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
    return edit_distance(name.substr(0, kLongestName), candidate);
  });
}

}  // namespace mrscope
