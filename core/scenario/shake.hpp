// A right job gives one answer however the cluster runs it. So run it plainly, then again with one
// thing changed at a time: the first change that moves the answer names the bug.
#pragma once

#include <atomic>

#include "core/scenario/scenario.hpp"

namespace mrscope {

struct ShakeOptions {
  std::int64_t seed = 1;
  /// For a job that is right only with the number of reducers that it was given, such as a top ten.
  bool keeps_reducers = false;
};

struct ShakeResult {
  struct Finding {
    /// Such as "the combiner changes the answer".
    std::string cause;
    std::string advice;
    /// The plain run on the few lines that are left. Its `compare` is the run that differs.
    Scenario scenario;
    /// The output lines that only the one run has, or its error.
    std::vector<std::string> plain;
    std::vector<std::string> shaken;
  };

  std::int64_t runs = 0;
  std::vector<std::string> notes;
  std::optional<Finding> finding;
};

/// Shakes the scenario's first job, which must be trusted. A job that fails even when it is run
/// plainly is an Error.
ShakeResult shake(const Scenario& scenario, const ShakeOptions& options,
                  const std::atomic<bool>& cancel);

}  // namespace mrscope
