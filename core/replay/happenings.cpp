#include "core/replay/happenings.hpp"

#include <cmath>

namespace mrscope {
namespace {

double part_of(Nanos start, Nanos end, Nanos time) {
  return time >= end     ? 1
         : time <= start ? 0
                         : (static_cast<double>(time) - static_cast<double>(start)) /
                               (static_cast<double>(end) - static_cast<double>(start));
}

}  // namespace

bool Happening::is_trouble() const {
  switch (kind) {
    case Kind::kLaunch:
      return attempt->cause != event::Cause::kFirst;
    case Kind::kEnd:
      return !attempt->has_finished() || attempt->cause == event::Cause::kBackup;
    case Kind::kIncident:
      break;
  }
  return !is(event::What::kFetched) && !is(event::What::kCopied);
}

Lanes lanes_of(const Trace& trace) {
  Lanes lanes(trace.job().threads);
  for (const event::Attempt& attempt : trace.all<event::Attempt>()) {
    lanes[attempt.thread].push_back(&attempt);
  }
  for (auto& lane : lanes) {
    std::ranges::stable_sort(lane, {}, &event::Attempt::start);
  }
  return lanes;
}

const event::Attempt* latest_in(std::span<const event::Attempt* const> lane, Nanos time) {
  const auto next = std::ranges::upper_bound(lane, time, {}, &event::Attempt::start);
  return next == lane.begin() ? nullptr : *std::prev(next);
}

std::vector<Happening> happenings_of(const Trace& trace, const Lanes& lanes) {
  using enum Happening::Kind;
  std::vector<Happening> happenings;
  if (!trace.has_nodes()) {
    return happenings;
  }
  for (const event::Attempt& attempt : trace.all<event::Attempt>()) {
    happenings.push_back({attempt.start, kLaunch, &attempt});
    happenings.push_back({std::max(attempt.start, attempt.end), kEnd, &attempt});
  }
  for (const event::Incident& incident : trace.all<event::Incident>()) {
    happenings.push_back(
        {incident.time_ns, kIncident,
         incident.thread >= 0 ? latest_in(lanes[incident.thread], incident.time_ns) : nullptr,
         &incident});
  }
  std::ranges::stable_sort(happenings, {}, &Happening::time);
  return happenings;
}

float progress_at(const Trace& trace, const event::Attempt& attempt, Nanos time) {
  if (attempt.has_finished() && time >= attempt.end) {
    return 1;
  }
  double progress = 0;
  if (const auto& times = attempt.progress_ns; !times.empty()) {
    const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
    const std::size_t from = std::max<std::size_t>(next, 1) - 1;
    const std::size_t to = std::min(next, times.size() - 1);
    progress = std::lerp(attempt.progress[from], attempt.progress[to],
                         part_of(times[from], times[to], time)) /
               event::Attempt::kWhole;
  } else {
    for (const event::Phase& phase : trace.of<event::Phase>(attempt)) {
      progress += part_of(phase.start, phase.end, time) *
                  (phase.phase == event::PhaseName::kMap ? 2 : 1) / 3;
    }
  }
  return static_cast<float>(std::clamp(progress, 0.0, 1.0));
}

}  // namespace mrscope
