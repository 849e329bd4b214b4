#include "core/cluster/chronicle.hpp"

#include <cmath>
#include <ranges>

namespace mrscope {

Chronicle::Chronicle(const Topology& topology, std::function<Nanos()> clock)
    : topology_(topology), clock_(std::move(clock)), lanes_(topology.all_slots()) {}

event::Attempt& Chronicle::begin(TaskId task, std::int64_t number, Slot slot, event::Cause cause) {
  event::Attempt& attempt = attempts_.emplace_back(event::Timed{{task, number}, now()}, slot);
  attempt.node = attempt.input_node = topology_.node_of(slot);
  attempt.cause = cause;
  if (topology_.is_cluster) {
    attempt.progress_ns = {attempt.start};
    attempt.progress = {0};
  }
  lanes_[slot] = {&attempt, reports_.size()};
  reports_.emplace_back();
  return attempt;
}

/// While the pace holds, the last mark moves along. Only a change of pace adds one.
void Chronicle::mark_progress(Slot slot, float progress) {
  constexpr double kTolerance = 8;
  Lane& lane = lanes_[slot];
  std::vector<Nanos>& times = lane.attempt->progress_ns;
  std::vector<event::Number>& marks = lane.attempt->progress;
  const Nanos time = std::max(heartbeats_.back(), times.back() + 1);
  const double exact = progress * static_cast<double>(event::Attempt::kWhole);
  const auto risen = [&](std::size_t from) { return exact - static_cast<double>(marks[from]); };
  const auto passed = [&](std::size_t from) { return static_cast<double>(time - times[from]); };
  const std::size_t last = marks.size() - 1;
  if (last > 0 && std::abs(risen(last - 1) - (lane.slope * passed(last - 1))) <= kTolerance) {
    times.pop_back();
    marks.pop_back();
  } else {
    lane.slope = risen(last) / passed(last);
  }
  times.push_back(time);
  marks.push_back(std::lround(exact));
}

event::Attempt& Chronicle::end(Slot slot, Report report) {
  const Lane lane = std::exchange(lanes_[slot], {});
  const Report& kept = reports_[lane.index] = std::move(report);
  event::Attempt& attempt = *lane.attempt;
  attempt.outcome = kept.outcome;
  attempt.error = kept.error;
  if (attempt.outcome != event::Outcome::kKilled) {
    attempt.killed_by = event::Killer::kNone;  // it ended by itself first
  }
  if (!topology_.is_cluster) {
    attempt.start = kept.start;
    attempt.end = kept.end;
    return attempt;
  }
  attempt.end = now();
  if (attempt.outcome == event::Outcome::kSucceeded) {
    attempt.progress_ns.push_back(attempt.end);
    attempt.progress.push_back(event::Attempt::kWhole);
  }
  return attempt;
}

void Chronicle::note_heartbeat() { heartbeats_.push_back(now()); }

void Chronicle::note(event::Incident incident) {
  incident.time_ns = now();
  incidents_.push_back(std::move(incident));
}

void Chronicle::record(Recorder& recorder) const {
  for (std::int64_t node = 0; topology_.is_cluster && node < topology_.nodes; ++node) {
    recorder.record(event::Node{fmt::format("node {}", node),
                                fmt::format("rack {}", topology_.rack_of(node)),
                                node * topology_.slots, topology_.slots});
  }
  for (const auto& [attempt, report] : std::views::zip(attempts_, reports_)) {
    event::Attempt whole = attempt;
    whole.counters = event::listed(report.counters);
    recorder.record(std::move(whole));
  }
  for (const event::Incident& incident : incidents_) {
    recorder.record(incident);
  }
}

}  // namespace mrscope
