// Users' text: checking it, and showing it so that it stays text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mrscope {

bool is_ascii(std::string_view text);

/// Where the first byte that is not UTF-8 stands, if there is one.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

/// With U+FFFD in place of any bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

/// Takes the first character off `text`, which is not empty. Negative for a byte that is not UTF-8.
int take_character(std::string_view& text);

/// Where the character starts that the byte at `at` is a part of.
std::size_t character_start(std::string_view text, std::size_t at);

/// Full Unicode lower case, as Java's String.toLowerCase gives it.
void to_lower_case(std::string_view text, std::string& lowered);

/// Whether a character draws nothing, or nothing but a gap. The plain space is not counted.
bool is_invisible(int character);

/// Safe for a terminal: control and invisible characters become escapes such as \t or <U+00A0>.
std::string printable(std::string_view text);

/// The same for a message of several lines, whose line ends and tabs stay.
std::string printable_lines(std::string_view text);

/// The first `characters` characters, with an ellipsis if there were more.
std::string shortened(std::string_view text, std::size_t characters);

/// Without spaces and ASCII control characters at either end, as Java's String.trim.
std::string_view trimmed(std::string_view text);

/// One CSV field. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_field(std::string_view text);

/// The candidate that takes the fewest edits to reach from `name`. There is at least one.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace mrscope
