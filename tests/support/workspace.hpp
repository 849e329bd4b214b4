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

}  // namespace mrscope::test
