// The way into the engine. Reading on from run_job.cpp is the way to learn it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "core/engine/run_result.hpp"
#include "core/job/job.hpp"
#include "core/trace/detail.hpp"

namespace mrscope {

/// Each from 0 to 1.
struct Progress {
  float map = 0;
  float reduce = 0;
};

struct RunControl {
  /// Setting it from any thread cancels the run.
  const std::atomic<bool>* cancel = nullptr;
  /// Called on the caller's thread some twenty times a second, and not at all for a short run.
  std::function<void(Progress)> on_progress;
  /// Records this detail whatever the input's size, and runs no task that it does not need.
  std::optional<Focus> focus;
  /// What to call the input files in messages and the trace, if not their paths.
  std::vector<std::string> input_names;
};

/// Runs `job` from `settings.inputs` into `settings.output`. A job that fails or is cancelled says
/// so in the result. Input or settings that are not accepted are a Refusal, and leave nothing
/// behind.
RunResult run_job(const Job& job, const Settings& settings, const RunControl& control = {});

/// The sentence for any exception.
std::string describe_failure(const std::exception_ptr& failure);

}  // namespace mrscope
