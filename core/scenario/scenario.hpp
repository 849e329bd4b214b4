// A scenario file: a job, its input and settings, and what should come of it. docs/scenarios.md
// has the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/file.hpp"
#include "core/job/settings.hpp"

namespace mrscope {

struct Expectations {
  /// A key of the output, and what follows it on its line.
  std::map<std::string, std::string> output;
  /// All lines of all part files, in order.
  std::optional<std::vector<std::string>> lines;
  std::map<std::string, std::int64_t> counters;
  std::optional<std::int64_t> maps;
  std::optional<std::int64_t> reducers;
  /// Of all maps together, and of each in file order.
  std::optional<std::int64_t> spills;
  std::optional<std::vector<std::int64_t>> spills_per_map;
  /// Of a table job's table. A cell is named by its row and its family:qualifier, and its value is
  /// as `table scan --readable` shows it.
  std::optional<std::int64_t> rows;
  std::optional<std::int64_t> regions;
  std::map<std::pair<std::string, std::string>, std::string> cells;
  /// The job must fail or be refused, with this in its message.
  std::optional<std::string> failure;
};

/// Input that is held in memory, not in a file.
struct InlineInput {
  std::string name;
  std::string text;
  bool operator==(const InlineInput&) const = default;
};

struct Scenario {
  std::string title;
  std::string about;
  /// Its paths are ready to use from the current folder.
  Settings settings;
  /// In place of `settings.inputs`.
  std::vector<InlineInput> texts;
  Expectations expect;
};

constexpr std::string_view kInlineInputName = "input.txt";

/// A mistake in the file is a Refusal with its line.
Scenario load_scenario(const fs::path& path);
/// `path` is for messages, and for the paths that the text holds.
Scenario parse_scenario(std::string_view toml, const fs::path& path);

/// The scenario as a file at `path` would hold it, without expectations.
std::string scenario_toml(const Scenario& scenario, const fs::path& path);

}  // namespace mrscope
