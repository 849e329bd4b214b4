#include "core/replay/cluster_state.hpp"

namespace mrscope {
namespace {

using event::What;

std::int64_t count_up_to(std::span<const Nanos> times, Nanos time) {
  return std::ranges::upper_bound(times, time) - times.begin();
}

bool reads_from_afar(const event::Attempt& attempt) {
  return attempt.locality > event::Locality::kNode && attempt.input_node != attempt.node;
}

}  // namespace

ClusterState::ClusterState(const Replay& replay)
    : replay_(replay), nodes_(replay.trace().all<event::Node>().size()) {
  for (const event::Split& split : replay.trace().all<event::Split>()) {
    for (const std::int64_t node : split.replicas) {
      nodes_[node].blocks.push_back(split.task.index);
    }
  }
  for (const Happening& happening : replay.happenings()) {
    if (happening.is_finish()) {
      const TaskId task = happening.attempt->task;
      finishes_[static_cast<int>(task.kind)].push_back(happening.time);
      if (task.is_map() && replay.job().reducers > 0) {
        nodes_[happening.attempt->node].maps.push_back(happening.attempt);
      }
    } else if (happening.kind == Happening::Kind::kLaunch &&
               happening.attempt->cause == event::Cause::kRerun &&
               replay.job().origin == event::Origin::kHistory) {
      note_loss(happening.attempt->task.index, happening.time);  // a history does not say when
    } else if (happening.is(What::kAttemptSlowed)) {
      slowed_.emplace(happening.attempt, happening.incident);
    } else if (happening.incident != nullptr) {
      take(*happening.incident);
    }
    if (happening.is_trouble()) {
      trouble_.push_back(&happening);
    }
  }
}

void ClusterState::note_loss(std::int64_t map, Nanos time) {
  losses_.push_back(time);
  losses_by_map_.emplace(map, time);
}

void ClusterState::take(const event::Incident& incident) {
  Health now = health(incident.node, incident.time_ns);
  switch (incident.what) {
    case What::kOutputLost:
      for (const std::int64_t map : incident.maps) {
        note_loss(map, incident.time_ns);
      }
      return;
    case What::kNodeSlowed:
      now.slowness = static_cast<double>(incident.percent) / 100;
      break;
    case What::kNodeDied:
    case What::kNodeRestarted:
      now.life = incident.what == What::kNodeDied ? Health::Life::kSilent : Health::Life::kAlive;
      now.wiped = incident.time_ns;
      break;
    case What::kNodeLost:
      now.life = Health::Life::kLost;
      break;
    default:
      return;
  }
  nodes_[incident.node].health.emplace_back(incident.time_ns, now);
}

ClusterState::Health ClusterState::health(std::int64_t node, Nanos time) const {
  const auto& changes = nodes_[node].health;
  const auto next = std::ranges::upper_bound(changes, time, {}, &std::pair<Nanos, Health>::first);
  return next == changes.begin() ? Health() : std::prev(next)->second;
}

std::pair<std::int64_t, std::vector<ClusterState::Output>> ClusterState::outputs(
    std::int64_t node, Nanos time, std::size_t most) const {
  const auto& maps = nodes_[node].maps;
  const std::span made(maps.begin(),
                       std::ranges::upper_bound(maps, time, {}, &event::Attempt::end));
  const Nanos wiped = health(node, time).wiped;
  std::vector<Output> last;
  for (const event::Attempt* const map : made.last(std::min(most, made.size()))) {
    last.push_back({map->task.index, map->end < wiped});
  }
  return {std::ssize(made), last};
}

double ClusterState::slowness(const event::Attempt& attempt, Nanos time) const {
  double factor = 1;
  for (auto [next, end] = slowed_.equal_range(&attempt); next != end; ++next) {
    factor =
        next->second->time_ns <= time ? static_cast<double>(next->second->percent) / 100 : factor;
  }
  return factor;
}

std::int64_t ClusterState::finished(TaskKind kind, Nanos time) const {
  return count_up_to(finishes_[static_cast<int>(kind)], time) -
         (kind == TaskKind::kMap ? count_up_to(losses_, time) : 0);
}

const event::Attempt* ClusterState::finisher(TaskId task, Nanos time) const {
  const event::Attempt* last = nullptr;
  for (const event::Attempt& attempt : replay_.trace().of<event::Attempt>(task)) {
    if (attempt.has_finished() && attempt.end <= time &&
        (last == nullptr || attempt.end > last->end)) {
      last = &attempt;
    }
  }
  return last;
}

bool ClusterState::has_finished(TaskId task, Nanos time) const {
  const event::Attempt* const last = finisher(task, time);
  const auto [first, end] = losses_by_map_.equal_range(task.is_map() ? task.index : -1);
  return last != nullptr && std::none_of(first, end, [&](const auto& loss) {
           return loss.second > last->end && loss.second <= time;
         });
}

std::vector<ClusterState::Transfer> ClusterState::transfers(const Happening& happening) const {
  constexpr std::size_t kMostShown = 40;
  const event::Attempt* const to = happening.attempt;
  if (happening.kind == Happening::Kind::kLaunch && reads_from_afar(*to)) {
    return {{to->task.index, to->input_node, to}};
  }
  std::vector<Transfer> all;
  if (to != nullptr && (happening.is(What::kFetched) || happening.is(What::kFetchFailed))) {
    const std::span maps(happening.incident->maps);
    for (const std::int64_t map : maps.last(std::min(maps.size(), kMostShown))) {
      if (const event::Attempt* const source = finisher(TaskId::map(map), happening.time)) {
        all.push_back({map, source->node, to, happening.is(What::kFetchFailed)});
      }
    }
  }
  return all;
}

std::vector<ClusterState::Transfer> ClusterState::transfers(Nanos time) const {
  constexpr std::size_t kMostLookedAt = 1000;
  constexpr std::size_t kMostForEach = 6;
  // A real fetch takes microseconds, so it is shown for long enough to be seen.
  const Nanos lingers = replay_.trace().has_records() ? replay_.trace().end().end_ns / 30 : 0;
  std::vector<Transfer> all;
  for (const event::Attempt* const to : replay_.running_at(time)) {
    if (reads_from_afar(*to) && progress_at(replay_.trace(), *to, time) < 2.0F / 3) {
      all.push_back({to->task.index, to->input_node, to});
    }
    const auto fetches = replay_.trace().of<event::Fetch>(*to);
    const std::size_t before = all.size();
    for (std::size_t at = 0; at < fetches.size() && all.size() < before + kMostForEach;
         at += 1 + (fetches.size() / kMostLookedAt)) {
      const event::Fetch& fetch = fetches[at];
      const event::Attempt* const source = fetch.start <= time && time <= fetch.end + lingers
                                               ? finisher(TaskId::map(fetch.map), time)
                                               : nullptr;
      if (source != nullptr) {
        all.push_back({fetch.map, source->node, to});
      }
    }
  }
  return all;
}

}  // namespace mrscope
