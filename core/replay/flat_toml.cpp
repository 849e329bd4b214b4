#include "core/replay/flat_toml.hpp"

#include <toml++/toml.h>

#include <sstream>

namespace mrscope {
namespace {

void flatten(const toml::table& table, const std::string& prefix, FlatToml& entries) {
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (const toml::table* const inner = value.as_table()) {
      flatten(*inner, name + '.', entries);
    } else {
      entries[name] = value.value_or("");
    }
  }
}

}  // namespace

FlatToml read_flat_toml(std::string_view toml) {
  FlatToml entries;
  flatten(toml::parse(toml), "", entries);
  return entries;
}

std::string write_flat_toml(const FlatToml& entries) {
  toml::table table;
  for (const auto& [key, value] : entries) {
    table.insert(key, value);
  }
  std::ostringstream text;
  text << table << '\n';
  return text.str();
}

}  // namespace mrscope
