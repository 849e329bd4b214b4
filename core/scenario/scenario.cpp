#include "core/scenario/scenario.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/input/encoding.hpp"
#include "core/jobs/built_in.hpp"

namespace mrscope {
namespace {

using Names = std::vector<std::string_view>;

class ScenarioReader {
 public:
  explicit ScenarioReader(fs::path path) : path_(std::move(path)) {}

  Scenario read(const toml::table& file) {
    for (const auto& [key, node] : file) {
      at_line(node, [&] { read_key(key.str(), node); });
    }
    if (scenario_.settings.job.empty()) {
      throw Refusal("{}:1: the job is missing. Add a line such as job = \"wordcount\"",
                    path_.native());
    }
    if (file.contains("input") == file.contains("text")) {
      throw Refusal(R"({}:1: give either input = ["FILE"] or text = "...")", path_.native());
    }
    return scenario_;
  }

 private:
  /// A Refusal that names its line already.
  struct Placed : Refusal {
    using Refusal::Refusal;
  };

  void at_line(const toml::node& node, auto&& work) const {
    try {
      work();
    } catch (const Placed&) {
      throw;
    } catch (const Refusal& problem) {
      throw Placed("{}:{}: {}", path_.native(), node.source().begin.line, problem.what());
    }
  }

  [[noreturn]] static void refuse_unknown(std::string_view key, const Names& known) {
    throw Refusal("unknown key \"{}\". Did you mean \"{}\"?", shortened(key, 60),
                  nearest_name(key, known));
  }

  /// Text, a number or true or false, as text.
  static std::string scalar(std::string_view key, const toml::node& node) {
    std::string text;
    node.visit([&]<class Node>(const Node& value) {
      if constexpr (toml::is_floating_point<Node>) {
        text = format_double(*value);
      } else if constexpr (toml::is_string<Node> || toml::is_integer<Node> ||
                           toml::is_boolean<Node>) {
        text = fmt::to_string(*value);
      } else {
        throw Refusal("{} must be one value: text in quotes, a number, true or false", key);
      }
    });
    return text;
  }

  static std::int64_t number(std::string_view key, const toml::node& node) {
    if (const auto whole = node.value_exact<std::int64_t>()) {
      return *whole;
    }
    throw Refusal("{} must be a whole number, with no quotes", key);
  }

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
  void each_entry(std::string_view name, const toml::node& node,
                  const std::function<void(const std::string&, const toml::node&)>& visit,
                  const std::string& prefix = "") const {
    if (!node.is_table()) {
      throw Refusal("{0} must be a table, as in {0} = {{ name = value }}", name);
    }
    for (const auto& [key, value] : *node.as_table()) {
      const std::string whole_key = prefix + std::string(key.str());
      if (value.is_table()) {
        each_entry(name, value, visit, whole_key + '.');
      } else {
        at_line(value, [&] { visit(whole_key, value); });
      }
    }
  }

  std::string beside_file(const std::string& path) const {
    return path.contains("://") ? path : (path_.parent_path() / path).string();
  }

  void read_key(std::string_view key, const toml::node& node) {
    Settings& settings = scenario_.settings;
    if (key == "title") {
      scenario_.title = scalar(key, node);
    } else if (key == "about") {
      scenario_.about = scalar(key, node);
    } else if (key == "job") {
      settings.job = find_job(scalar(key, node)).name;
    } else if (key == "input") {
      for (const std::string& path : list(key, node, scalar)) {
        settings.inputs.push_back(beside_file(path));
      }
    } else if (key == "text") {
      scenario_.texts = {{std::string(kInlineInputName), scalar(key, node)}};
    } else if (key == "trace" && node.is_boolean()) {
      settings.no_trace = node.value<bool>() == false;
    } else if (key == "out") {
      settings.output = written_path(key, node);
    } else if (key == "trace" || key == "report") {
      settings.set(key, written_path(key, node));
    } else if (key == "properties") {
      each_entry(key, node, [&](const std::string& name, const toml::node& value) {
        settings.set_property(name, scalar(name, value));
      });
    } else if (key == "expect" && node.is_table()) {
      for (const auto& [what, value] : *node.as_table()) {
        at_line(value, [&] { read_expectation(what.str(), value); });
      }
    } else {
      read_option(key, node);
    }
  }

  /// A scenario may come from anyone, so it writes only below its own folder.
  std::string written_path(std::string_view key, const toml::node& node) const {
    const std::string path = beside_file(scalar(key, node));
    if (!is_inside(path, fs::absolute(path_).parent_path())) {
      throw Refusal("{} must lie in the scenario's own folder", key);
    }
    return path;
  }

  void read_option(std::string_view key, const toml::node& node) {
    Names known{"title", "about", "job", "input", "text", "out", "properties", "expect"};
    for (const Option& option : options()) {
      if (option.kind != Option::Kind::kProperty) {
        known.push_back(option.names.front());
      }
    }
    if (key == "expect") {
      throw Refusal("expect must be a table: start it with the line [expect]");
    }
    if (!std::ranges::contains(known, key)) {
      refuse_unknown(key, known);
    }
    scenario_.settings.set(key, scalar(key, node));
    check_encoding_name(scenario_.settings.encoding);
  }

  void read_expectation(std::string_view key, const toml::node& node) {
    Expectations& expect = scenario_.expect;
    if (key == "output") {
      each_entry(key, node, [&](const std::string& name, const toml::node& value) {
        expect.output[name] = scalar(name, value);
      });
    } else if (key == "counters") {
      each_entry(key, node, [&](const std::string& name, const toml::node& value) {
        expect.counters[name] = number(name, value);
      });
    } else if (key == "lines") {
      expect.lines = list(key, node, scalar);
    } else if (key == "maps") {
      expect.maps = number(key, node);
    } else if (key == "reducers") {
      expect.reducers = number(key, node);
    } else if (key == "spills") {
      expect.spills = number(key, node);
    } else if (key == "spills_per_map") {
      expect.spills_per_map = list(key, node, number);
    } else if (key == "rows") {
      expect.rows = number(key, node);
    } else if (key == "regions") {
      expect.regions = number(key, node);
    } else if (key == "cells") {
      if (!node.is_table()) {
        throw Refusal(R"(cells must be a table, as in cells.ROW = {{ "cf:rate" = "5.0" }})");
      }
      for (const auto& [row, columns] : *node.as_table()) {
        each_entry(row.str(), columns, [&](const std::string& column, const toml::node& value) {
          expect.cells[{std::string(row.str()), column}] = scalar(column, value);
        });
      }
    } else if (key == "failure") {
      if (node.value_exact<bool>() != false) {
        expect.failure = node.is_boolean() ? "" : scalar(key, node);
      }
    } else {
      refuse_unknown(key, {"output", "counters", "lines", "maps", "reducers", "spills",
                           "spills_per_map", "rows", "regions", "cells", "failure"});
    }
  }

  fs::path path_;
  Scenario scenario_;
};

}  // namespace

Scenario load_scenario(const fs::path& path) { return parse_scenario(read_text_file(path), path); }

Scenario parse_scenario(std::string_view toml, const fs::path& path) {
  try {
    return ScenarioReader(path).read(toml::parse(toml));
  } catch (const toml::parse_error& problem) {
    throw Refusal("{}:{}: this is not valid TOML. {}", path.native(), problem.source().begin.line,
                  problem.description());
  }
}

std::string scenario_toml(const Scenario& scenario, const fs::path& path) {
  std::ostringstream out;
  const auto put = [&](std::string_view key, auto&& value) {
    out << toml::table{{key, std::forward<decltype(value)>(value)}} << '\n';
  };
  if (!scenario.title.empty()) {
    put("title", scenario.title);
  }
  put("job", scenario.settings.job);
  if (scenario.texts.size() == 1) {
    put("text", scenario.texts.front().text);
  } else {
    toml::array inputs;
    for (const std::string& input : scenario.settings.inputs) {
      inputs.push_back(fs::proximate(input, fs::absolute(path).parent_path()).string());
    }
    put("input", inputs);
  }
  toml::table properties;
  for (const auto& [name, value] : scenario.settings.changes()) {
    if (name.contains('.') || scenario.settings.properties.contains(name)) {
      properties.insert(name, value);
    } else if (const auto whole = parse_number<std::int64_t>(value)) {
      put(name, *whole);
    } else if (value == "true" || value == "false") {
      put(name, value == "true");
    } else {
      put(name, value);
    }
  }
  if (!properties.empty()) {
    out << '\n';
    put("properties", properties);
  }
  return out.str();
}

}  // namespace mrscope
