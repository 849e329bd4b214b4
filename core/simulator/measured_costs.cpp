#include "core/simulator/measured_costs.hpp"

#include "core/base/error.hpp"
#include "core/trace/sum.hpp"

namespace mrscope {
namespace {

using event::PhaseName;

double seconds_of(Nanos time) { return static_cast<double>(time) / 1e9; }

double seconds_in(const Trace& trace, TaskKind kind, PhaseName name) {
  Nanos sum = 0;
  for (const event::Phase& phase : trace.all<event::Phase>()) {
    sum += phase.task.kind == kind && phase.phase == name ? phase.duration() : 0;
  }
  return seconds_of(sum);
}

double ratio(double a, double b) { return b > 0 ? a / b : 0; }

}  // namespace

Model measure_costs(const Trace& trace, double input) {
  using enum TaskKind;
  const auto read = static_cast<double>(sum_of(trace, &event::Split::length));
  if (!trace.has_records() || trace.has_nodes() ||
      trace.end().outcome != event::Outcome::kSucceeded || read == 0) {
    throw Refusal(
        "from_trace needs the trace of a real run that read some input and succeeded, without "
        "--nodes or faults: on a cluster, tasks spend their time waiting for heartbeats");
  }
  if (trace.job().detailed || read < kMiB) {
    throw Refusal(
        "from_trace needs a run on more than 1 MiB, without detail: a smaller one spends its time "
        "on starting and on recording, and would predict many times too much. Run the job on a "
        "larger sample");
  }
  const auto written = static_cast<double>(sum_of(trace, &event::Commit::bytes));
  const double shuffled =
      trace.job().reducers > 0 ? static_cast<double>(sum_of(trace, &event::Fetch::bytes)) : written;
  Nanos first_start = INT64_MAX;
  Nanos last_end = 0;
  for (const event::Attempt& attempt : trace.all<event::Attempt>()) {
    first_start = std::min(first_start, attempt.start);
    last_end = std::max(last_end, attempt.end);
  }
  return {
      .disk_rate = 0,
      .input = input > 0 ? input : read,
      .map_rate = ratio(read, seconds_in(trace, kMap, PhaseName::kMap)),
      .spill_rate = ratio(shuffled, seconds_in(trace, kMap, PhaseName::kSort)),
      .copy_rate = ratio(shuffled, seconds_in(trace, kReduce, PhaseName::kCopy)),
      .merge_rate = ratio(shuffled, seconds_in(trace, kReduce, PhaseName::kSort)),
      .reduce_rate = ratio(shuffled, seconds_in(trace, kReduce, PhaseName::kReduce)),
      .map_output = shuffled / read,
      .reduce_output = ratio(written, shuffled),
      .task_startup = 0,
      .job_startup = seconds_of(first_start),
      .job_cleanup = seconds_of(trace.end().end_ns - last_end),
      .spread = 0,
  };
}

}  // namespace mrscope
