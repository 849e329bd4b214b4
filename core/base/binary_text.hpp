// A table holds bytes, not text. These are the ways to show them, and to type them.
#pragma once

#include <string>
#include <vector>

#include "core/base/bytes.hpp"

namespace mrscope {

/// HBase's Bytes.toStringBinary: printable ASCII stays, and a backslash or any other byte becomes
/// \xHH. So the double 5.0 is @\x14\x00\x00\x00\x00\x00\x00.
std::string to_string_binary(Bytes bytes);

/// The way back: each \xHH becomes its byte, and all else stays.
std::string to_bytes_binary(std::string_view text);

/// The same for a list with commas between its items. A comma inside one is \x2C.
std::string to_list_binary(const std::vector<std::string>& items);
std::vector<std::string> from_list_binary(std::string_view text);

/// A guess at what a value means: UTF-8 text as it is, eight other bytes as the double that they
/// spell, and the rest with escapes. Safe for a terminal.
std::string readable_value(Bytes bytes);

}  // namespace mrscope
