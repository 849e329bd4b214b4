#pragma once

#include <map>
#include <string>
#include <string_view>

namespace mrscope {

/// TOML whose values are all text, by dotted key: the form of texts, themes and preferences.
using FlatToml = std::map<std::string, std::string, std::less<>>;

/// Text that is not TOML throws.
FlatToml read_flat_toml(std::string_view toml);
std::string write_flat_toml(const FlatToml& entries);

}  // namespace mrscope
