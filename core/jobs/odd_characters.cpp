#include "core/jobs/odd_characters.hpp"

#include <unicode/uchar.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace mrscope {
namespace {

/// Tests the characters whose first byte `may_start` one of interest, and skips the rest unread.
bool any_character(std::string_view line, auto may_start, auto matches) {
  if (is_ascii(line)) {
    return false;
  }
  while (true) {
    line = {std::ranges::find_if(line, may_start), line.end()};
    if (line.empty()) {
      return false;
    }
    if (matches(take_character(line))) {
      return true;
    }
  }
}

}  // namespace

bool has_odd_space(std::string_view line) {
  return any_character(
      line,
      [](unsigned char byte) {
        return byte == 0xC2 || (byte >= 0xE1 && byte <= 0xE3) || byte == 0xEF;
      },
      [](int character) {
        return character == 0x200B || character == 0xFEFF || u_isUWhiteSpace(character) != 0;
      });
}

bool has_letter_beyond_ascii(std::string_view line) {
  return any_character(
      line, [](unsigned char byte) { return byte >= 0xC2; },
      [](int character) { return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK)) != 0; });
}

}  // namespace mrscope
