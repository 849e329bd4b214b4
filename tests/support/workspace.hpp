#pragma once

#include <string>
#include <vector>

#include "core/base/folder.hpp"
#include "core/engine/run_job.hpp"

namespace mrscope::test {

using Options = std::vector<std::pair<std::string, std::string>>;

/// A scratch folder in which a test writes input and runs jobs.
class Workspace : public TemporaryFolder {
 public:
  /// Makes any folders on the way, and returns the file's path.
  fs::path write(const fs::path& name, std::string_view contents) const;

  /// For a job over `text`, into an output folder that no earlier call has named.
  Settings settings(std::string job, std::string_view text, const Options& options = {});

 private:
  int runs_ = 0;
};

/// Runs the built-in job that `settings` names.
RunResult run(const Settings& settings, const RunControl& control = {});

/// The contents of an output folder's part files, in order.
std::vector<std::string> parts_of(const fs::path& out);
/// The same, joined.
std::string output_of(const fs::path& out);
std::vector<std::string> names_in(const fs::path& folder);
std::vector<std::string> lines_of(std::string_view text);
std::string repeated(std::string_view text, std::size_t times);

/// The message of the Refusal that `work` throws. If it throws none, the test fails.
std::string refusal_of(const std::function<void()>& work);

}  // namespace mrscope::test
