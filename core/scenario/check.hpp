#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/scenario/scenario_run.hpp"

namespace mrscope {

struct CheckResult {
  enum class Verdict : std::uint8_t { kPassed, kFailed, kInvalid };

  fs::path path;
  fs::path submission;
  std::string title;
  Verdict verdict = Verdict::kPassed;
  /// Each way in which the run was not as expected, or why the file is not valid.
  std::vector<std::string> problems;
  Nanos duration = 0;
};

/// The files named, and the .toml files anywhere in the folders named. Finding none is a Refusal.
std::vector<fs::path> find_scenarios(std::span<const std::string> paths);

struct Submissions {
  std::vector<fs::path> files;
  /// About what was passed over, so that no student goes unnoticed.
  std::vector<std::string> notes;
};

/// The same for .py files.
Submissions find_submissions(std::span<const std::string> paths);

using Problems = std::vector<std::string>;

/// Runs a scenario into `run`, and gives each way in which that was not as it expects. A job that
/// was refused leaves `run` empty.
Problems run_and_compare(const Scenario& scenario, const RunControl& control,
                         std::optional<ScenarioRun>& run, bool is_submission = false);

struct CheckOptions {
  const std::atomic<bool>* cancel = nullptr;
  /// A job file to run in place of the scenario's own.
  fs::path submission;
  /// 0 means none.
  Nanos time_limit = 0;
  /// If set, checks the file in place of run_and_compare, as a lesson needs.
  std::function<Problems(const RunControl&)> examine;
};

/// Runs a scenario and holds the result against its expectations.
CheckResult check_scenario(const fs::path& path, const CheckOptions& options = {});

std::string junit_xml(std::span<const CheckResult> results);
/// A line for each submission, with how many of its checks it has passed.
std::string marks_table(std::span<const CheckResult> results);

}  // namespace mrscope
