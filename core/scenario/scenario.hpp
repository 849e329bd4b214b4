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
  /// The same as an Answer: in any order, and with floating-point numbers rounded either way.
  std::optional<std::vector<std::string>> lines_in_any_order;
  /// A job whose Answer on the same input is the right one.
  std::optional<std::string> same_as;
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
  /// Of a pipeline. All other expectations are of its last round.
  std::optional<std::int64_t> rounds;
  /// Of a simulation: the least and the most that the job takes.
  std::optional<std::vector<std::int64_t>> seconds;
  /// The job must fail or be refused, with this in its message.
  std::optional<std::string> failure;
};

/// Input that is held in memory, not in a file.
struct InlineInput {
  std::string name;
  std::string text;
  bool operator==(const InlineInput&) const = default;
};

/// How often a job runs, each time on its own last output.
struct Repeat {
  std::int64_t at_most = 1;
  /// The counter that ends it by being 0, or by being the same as in the round before.
  std::string until_zero;
  std::string until_same;

  bool operator==(const Repeat&) const = default;
};

struct Scenario {
  std::string title;
  std::string about;
  /// Its paths are ready to use from the current folder.
  Settings settings;
  /// In place of `settings.inputs`.
  std::vector<InlineInput> texts;
  Expectations expect;

  /// In place of the text of the Python file that `settings.job` names.
  std::optional<std::string> job_source;
  /// Whether the user has agreed to run the code that it brings. No file can set this.
  bool trusted = false;

  Repeat repeat;
  /// The later jobs of a pipeline. Among their inputs, kPreviousOutput stands for the last round's.
  std::vector<Scenario> then;
  /// Names and values for Settings::set that make a second run, to be shown beside this one.
  std::vector<std::pair<std::string, std::string>> compare;
};

inline bool is_pipeline(const Scenario& scenario) {
  return !scenario.then.empty() || scenario.repeat != Repeat();
}
/// Whether it, or a later job of its pipeline, is a Python file or Streaming commands.
bool runs_user_code(const Scenario& scenario);
/// Refuses one that does, unless it is trusted.
void require_trust(const Scenario& scenario);
/// The second run that `scenario.compare` describes, if it describes one.
std::optional<Scenario> compared_variant(const Scenario& scenario);

constexpr std::string_view kPreviousOutput = "@previous";
constexpr std::string_view kInlineInputName = "input.txt";

/// A mistake in the file is a Refusal with its line.
Scenario load_scenario(const fs::path& path);
/// `path` is for messages, and for the paths that the text holds.
Scenario parse_scenario(std::string_view toml, const fs::path& path);

/// The scenario as a file at `path` would hold it, without expectations.
std::string scenario_toml(const Scenario& scenario, const fs::path& path);
/// Writes that. What it holds in memory and the file cannot, it writes into a new folder beside it.
void write_scenario(Scenario scenario, const fs::path& path);

}  // namespace mrscope
