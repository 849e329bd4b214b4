// What `run` prints: a progress bar while it runs, then timings and counters.
#pragma once

#include "core/engine/run_job.hpp"

namespace mrscope {

/// Draws on stderr if that is a terminal, and wipes itself when it goes.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(Progress progress);

 private:
  bool is_drawn_ = false;
};

/// Hadoop's "Job Counters" that are not 0, and a line for each attempt that failed or was killed.
std::string job_counter_lines(const ClusterResult& cluster);
std::string lost_attempt_rows(const ClusterResult& cluster);

/// The lines that name the trace and the rejected lines.
std::string where_things_are(const RunResult& result);

/// Timings and counters go to stdout; notes and a failure to stderr. `left_by_failure` takes the
/// place of what is said of a single job's OUT.
void print_summary(const RunResult& result, const Settings& settings,
                   const std::string& left_by_failure = "");

}  // namespace mrscope
