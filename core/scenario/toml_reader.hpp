// What the readers of scenarios and of lessons share. Only they include this, and with it the
// TOML library.
#pragma once

#include <toml++/toml.h>

#include "core/base/error.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

/// Reads values, and gives every refusal its file and line.
class TomlReader {
 protected:
  using Names = std::vector<std::string_view>;
  using Visit = std::function<void(const std::string&, const toml::node&)>;

  /// A Refusal that names its line already.
  struct Placed : Refusal {
    using Refusal::Refusal;
  };

  explicit TomlReader(fs::path path) : path_(std::move(path)) {}

  void at_line(const toml::node& node, const std::function<void()>& work) const;
  void refuse_keys(const toml::table& table, const Names& keys, std::string_view where) const;
  [[noreturn]] static void refuse_unknown(std::string_view key, const Names& known);

  /// Text, a number or true or false, as text.
  static std::string scalar(std::string_view key, const toml::node& node);
  static std::int64_t number(std::string_view key, const toml::node& node);

  /// A single value counts as a list of one.
  static auto list(std::string_view key, const toml::node& node, auto read_item) {
    std::vector<decltype(read_item(key, node))> items;
    if (const toml::array* const array = node.as_array()) {
      for (const toml::node& item : *array) {
        items.push_back(read_item(key, item));
      }
    } else {
      items.push_back(read_item(key, node));
    }
    return items;
  }

  /// TOML reads a.b = 1 as a table in a table. Here that is the one key "a.b".
  void each_entry(std::string_view name, const toml::node& node, const Visit& visit,
                  const std::string& prefix = "") const;

  const fs::path& file_path() const { return path_; }
  /// A path or a job as the file gives it, made ready to use from the current folder.
  std::string beside_file(const std::string& path) const;
  std::string job_named(const std::string& job) const;

 private:
  fs::path path_;
};

/// Text that is not TOML is a Refusal with its line.
toml::table parse_toml(std::string_view text, const fs::path& path);

Expectations read_expectations(const toml::table& table, const fs::path& path);
Scenario read_scenario(const toml::table& file, const fs::path& path);
/// `base` with the keys of `changes` in place of its own, and none of its expectations.
Scenario read_changed_scenario(Scenario base, const toml::table& changes, const fs::path& path);

}  // namespace mrscope
