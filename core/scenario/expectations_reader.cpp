// Reads the [expect] table of a scenario file.
#include "core/scenario/toml_reader.hpp"

namespace mrscope {
namespace {

class ExpectationsReader : TomlReader {
 public:
  explicit ExpectationsReader(fs::path path) : TomlReader(std::move(path)) {}

  Expectations read(const toml::table& table) const {
    Expectations expect;
    for (const auto& [key, node] : table) {
      at_line(node, [&] { read_key(key.str(), node, expect); });
    }
    return expect;
  }

 private:
  void read_key(std::string_view key, const toml::node& node, Expectations& expect) const {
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
    } else if (key == "lines_in_any_order") {
      expect.lines_in_any_order = list(key, node, scalar);
    } else if (key == "same_as") {
      expect.same_as = job_named(scalar(key, node));
    } else if (key == "maps") {
      expect.maps = number(key, node);
    } else if (key == "reducers") {
      expect.reducers = number(key, node);
    } else if (key == "spills") {
      expect.spills = number(key, node);
    } else if (key == "spills_per_map") {
      expect.spills_per_map = list(key, node, number);
    } else if (key == "seconds") {
      expect.seconds = list(key, node, number);
      if (expect.seconds->size() != 2) {
        throw Refusal("seconds must be the least and the most, as in seconds = [880, 900]");
      }
    } else if (key == "rounds") {
      expect.rounds = number(key, node);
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
      refuse_unknown(key, {"output", "counters", "lines", "lines_in_any_order", "same_as", "maps",
                           "reducers", "spills", "spills_per_map", "rows", "regions", "cells",
                           "rounds", "seconds", "failure"});
    }
  }
};

}  // namespace

Expectations read_expectations(const toml::table& table, const fs::path& path) {
  return ExpectationsReader(path).read(table);
}

}  // namespace mrscope
