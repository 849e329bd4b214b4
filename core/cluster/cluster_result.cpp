#include "core/cluster/cluster_result.hpp"

#include "core/cluster/master.hpp"

namespace mrscope {
namespace {

std::string_view why_it_ended(const event::Attempt& attempt) {
  switch (attempt.killed_by) {
    using enum event::Killer;
    case kRival:
      return "another attempt committed first";
    case kNodeLost:
      return "its node was lost";
    case kOutputLost:
      return "it had finished, but its output was lost with its node";
    case kPreempted:
      return "a map needed its slot";
    case kUser:
      return "it was told to stop";
    case kJobEnd:
      return "the job ended";
    case kNone:
      break;
  }
  return attempt.error;
}

}  // namespace

ClusterResult ClusterResult::of(Master& master, const Topology& topology) {
  const std::vector<event::Attempt> attempts(std::from_range, master.chronicle().attempts());
  ClusterResult result{
      .nodes = topology.nodes, .slots = topology.slots, .counts = count_attempts(attempts)};
  for (const event::Attempt& attempt : attempts) {
    result.attempts.push_back({attempt, attempt.node, attempt.cause, attempt.outcome,
                               std::string(why_it_ended(attempt))});
  }
  for (const event::Incident& incident : master.chronicle().incidents()) {
    if (incident.what == event::What::kFetchFailed) {
      result.failed_fetches += std::ssize(incident.maps);
    }
  }
  return result;
}

}  // namespace mrscope
