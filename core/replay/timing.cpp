#include "core/replay/timing.hpp"

namespace mrscope {

std::vector<const event::Attempt*> critical_path(const Replay& replay) {
  const event::Attempt* last = nullptr;
  const event::Attempt* last_map = nullptr;
  const auto later = [](const event::Attempt* a, const event::Attempt* b) {
    return a == nullptr || (b != nullptr && b->end > a->end) ? b : a;
  };
  for (const event::Attempt& attempt : replay.trace().all<event::Attempt>()) {
    last = later(last, &attempt);
    last_map = attempt.task.is_map() ? later(last_map, &attempt) : last_map;
  }
  std::vector<const event::Attempt*> path;
  for (const event::Attempt* attempt = last; attempt != nullptr;) {
    path.push_back(attempt);
    const auto lane = replay.lane(attempt->thread);
    const auto place = std::ranges::lower_bound(lane, attempt->start, {}, &event::Attempt::start);
    const event::Attempt* const before = place == lane.begin() ? nullptr : *std::prev(place);
    const bool waited_for_maps =
        !attempt->task.is_map() && last_map != nullptr && last_map->end < attempt->end;
    // A retry, a backup or a rerun is there because of the attempt before it.
    const event::Attempt* earlier = nullptr;
    for (const event::Attempt& other : replay.trace().of<event::Attempt>(attempt->task)) {
      earlier = other.start < attempt->start ? later(earlier, &other) : earlier;
    }
    attempt = later(later(before, earlier), waited_for_maps ? last_map : nullptr);
    last_map = attempt == last_map ? nullptr : last_map;  // it is on the path only once
  }
  std::ranges::sort(path, {}, &event::Attempt::start);
  return path;
}

Nanos time_in(const Replay& replay, TaskKind kind) {
  Nanos start = INT64_MAX;
  Nanos end = 0;
  for (const event::Attempt& attempt : replay.trace().all<event::Attempt>()) {
    if (attempt.task.kind == kind) {
      start = std::min(start, attempt.start);
      end = std::max(end, attempt.end);
    }
  }
  return end - std::min(start, end);
}

std::vector<const event::HeavyKey*> heaviest_keys(const Replay& replay, std::size_t most) {
  std::vector<const event::HeavyKey*> keys;
  for (const event::HeavyKey& key : replay.trace().all<event::HeavyKey>()) {
    keys.push_back(&key);
  }
  std::ranges::stable_sort(keys, std::greater(), &event::HeavyKey::values);
  keys.resize(std::min(keys.size(), most));
  return keys;
}

}  // namespace mrscope
