#include "core/replay/story.hpp"

namespace mrscope {
namespace {

std::pair<TaskId, StepKind> track_of(const Story::Stretch& stretch) {
  return {stretch.first.task, stretch.first.kind};
}

std::int64_t count_of(const Trace& trace, TaskKind kind) {
  return kind == TaskKind::kMap ? trace.job().maps : trace.job().reducers;
}

/// A cluster's stages overlap, so these are cuts in time. The map stage lasts until every map has
/// finished once, and the shuffle until the last reducer has all its input.
std::pair<std::size_t, std::size_t> stage_ends(const Trace& trace,
                                               std::span<const Happening> happenings) {
  std::vector<bool> has_finished(trace.job().maps);
  std::int64_t maps_left = trace.job().maps;
  std::size_t maps_end = 0;
  while (maps_left > 0 && maps_end < happenings.size()) {
    const Happening& next = happenings[maps_end++];
    if (next.is_finish() && next.attempt->task.is_map() &&
        !has_finished[next.attempt->task.index]) {
      has_finished[next.attempt->task.index] = true;
      --maps_left;
    }
  }
  std::size_t shuffle_end = maps_end;
  Nanos copied = 0;
  for (const event::Phase& phase : trace.all<event::Phase>()) {
    copied = phase.phase == event::PhaseName::kCopy ? std::max(copied, phase.end) : copied;
  }
  for (std::size_t index = maps_end; index < happenings.size(); ++index) {
    if (happenings[index].is(event::What::kCopied) ||
        (!trace.has_records() && happenings[index].time <= copied)) {
      shuffle_end = index + 1;
    }
  }
  return {maps_end, shuffle_end};
}

}  // namespace

Story::Story(const Trace& trace, const std::map<TaskId, TaskRecords>& records,
             std::span<const Happening> happenings) {
  add(StepKind::kStart, Stage::kSplit, {}, 0);
  if (trace.has_records()) {
    add_work(trace, records, happenings);
  } else {
    const auto [maps_end, shuffle_end] = stage_ends(trace, happenings);
    add(StepKind::kCluster, Stage::kMap, {}, 0, maps_end);
    add(StepKind::kCluster, Stage::kShuffle, {}, maps_end, shuffle_end - maps_end);
    add(StepKind::kCluster, Stage::kReduce, {}, shuffle_end, happenings.size() - shuffle_end);
  }
  add(StepKind::kEnd, Stage::kCommit, {}, 0);

  for (int stage = 0; stage <= kStages; ++stage) {
    const auto first = std::ranges::lower_bound(stretches_, stage, {}, [](const Stretch& stretch) {
      return static_cast<int>(stretch.first.stage);
    });
    stage_begins_[stage] = first == stretches_.end() ? size() : first->begin;
  }
  by_task_ = stretches_;
  std::ranges::stable_sort(by_task_, {}, track_of);
}

void Story::add_work(const Trace& trace, const std::map<TaskId, TaskRecords>& records,
                     std::span<const Happening> happenings) {
  using enum StepKind;
  const auto each = [&](TaskKind kind, auto&& visit) {
    for (std::int64_t index = 0; index < count_of(trace, kind); ++index) {
      visit(TaskId{kind, index});
    }
  };
  const auto [maps_end, shuffle_end] = stage_ends(trace, happenings);

  each(TaskKind::kMap, [&](TaskId map) { add(kSplit, Stage::kSplit, map, 0); });
  weave(Stage::kMap, happenings, maps_end, trace, TaskKind::kMap, &Happening::is_finish,
        [&](TaskId map) {
          const auto found = records.find(map);
          add_mapping(trace, map, found != records.end() ? &found->second : nullptr);
        });
  each(TaskKind::kMap, [&](TaskId map) {
    const std::int64_t spills = std::ssize(trace.of<event::Spill>(map));
    add(kSpill, Stage::kSpill, map, spills - 1, spills > 0 ? 1 : 0);
  });
  each(TaskKind::kMap, [&](TaskId map) {
    const std::int64_t passes = std::ssize(trace.of<event::MergePass>(map));
    const auto* const attempt = trace.last<event::Attempt>(map);
    const bool has_output = trace.job().reducers > 0 && attempt != nullptr &&
                            attempt->outcome == event::Outcome::kSucceeded;
    add(kMerge, Stage::kMerge, map, 0, passes);
    add(kKeep, Stage::kMerge, map, 0, passes == 0 && has_output ? 1 : 0);
  });
  std::vector<std::int64_t> passes_told(trace.job().reducers);
  const auto has_copied = [](const Happening& happening) {
    return happening.is(event::What::kCopied) && happening.attempt != nullptr &&
           happening.attempt->has_finished();
  };
  weave(Stage::kShuffle, happenings, shuffle_end, trace, TaskKind::kReduce, has_copied,
        [&](TaskId reducer) { passes_told[reducer.index] = add_fetches(trace, reducer); });
  weave(Stage::kReduce, happenings, happenings.size(), trace, TaskKind::kReduce,
        &Happening::is_finish, [&](TaskId reducer) {
          const std::int64_t told = passes_told[reducer.index];
          add(kMerge, Stage::kReduce, reducer, told,
              std::ssize(trace.of<event::MergePass>(reducer)) - told);
          add(kCall, Stage::kReduce, reducer, 0, trace.call_count(reducer.index));
        });
  for (const TaskKind kind : {TaskKind::kMap, TaskKind::kReduce}) {
    each(kind, [&](TaskId task) {
      add(kCommit, Stage::kCommit, task, 0, std::ssize(trace.of<event::Commit>(task)));
    });
  }
  each(TaskKind::kReduce, [&](TaskId reducer) {
    add(kTable, Stage::kCommit, reducer, 0, std::ssize(trace.of<event::TableStep>(reducer)));
  });
}

void Story::weave(Stage stage, std::span<const Happening> happenings, std::size_t end,
                  const Trace& trace, TaskKind kind,
                  const std::function<bool(const Happening&)>& is_cue,
                  const std::function<void(TaskId)>& add_task) {
  std::vector<bool> is_told(count_of(trace, kind));
  const auto tell_once = [&](std::int64_t index) {
    if (!is_told[index]) {
      is_told[index] = true;
      add_task({kind, index});
    }
  };
  for (; happenings_told_ < end; ++happenings_told_) {
    const Happening& next = happenings[happenings_told_];
    if (is_cue(next) && next.attempt->task.kind == kind) {
      tell_once(next.attempt->task.index);
    }
    add(StepKind::kCluster, stage, {}, happenings_told_);
  }
  for (std::int64_t index = 0; index < std::ssize(is_told); ++index) {
    tell_once(index);
  }
}

void Story::add(StepKind kind, Stage stage, TaskId task, std::int64_t index, std::int64_t count) {
  if (count <= 0) {
    return;
  }
  if (!stretches_.empty() && stretches_.back().first.is(kind, task) &&
      stretches_.back().first.stage == stage) {
    stretches_.back().count += count;
  } else {
    stretches_.push_back({{kind, stage, task, index}, stretches_.empty() ? 0 : size(), count});
  }
}

void Story::add_mapping(const Trace& trace, TaskId map, const TaskRecords* records) {
  const std::int64_t last_spill = std::ssize(trace.of<event::Spill>(map)) - 1;
  std::int64_t spills = 0;
  const auto spill_up_to = [&](std::int64_t spill) {
    for (; spills < std::min(spill, last_spill); ++spills) {
      add(StepKind::kSpill, Stage::kMap, map, spills);
    }
  };
  if (records == nullptr) {
    const bool has_read = last_spill >= 0 || trace.last<event::Read>(map) != nullptr;
    for (std::int64_t fill = 0; has_read && fill <= std::max<std::int64_t>(last_spill, 0); ++fill) {
      spill_up_to(fill);
      add(StepKind::kFill, Stage::kMap, map, fill);
    }
    return;
  }
  std::int64_t lines = 0;
  const auto read_up_to = [&](std::int64_t line) {
    const std::int64_t more =
        std::max<std::int64_t>(std::min(line, std::ssize(records->lines)) - lines, 0);
    add(StepKind::kLine, Stage::kMap, map, lines, more);
    lines += more;
  };
  for (std::int64_t index = 0; const event::Record* record : records->at(event::Place::kEmitted)) {
    read_up_to(record->at + 1);
    spill_up_to(record->spill);
    add(StepKind::kEmit, Stage::kMap, map, index++);
  }
  spill_up_to(last_spill);
  read_up_to(INT64_MAX);
}

/// Returns how many merge passes came between the fetches.
std::int64_t Story::add_fetches(const Trace& trace, TaskId reducer) {
  const std::span<const event::MergePass> passes = trace.of<event::MergePass>(reducer);
  std::int64_t told = 0;
  Nanos latest = 0;  // on a cluster, a later map's output may have come earlier
  for (std::int64_t index = 0; const event::Fetch& fetch : trace.of<event::Fetch>(reducer)) {
    if (fetch.map != index) {
      break;  // the job ended while the reducer waited for that map
    }
    latest = std::max(latest, fetch.start);
    for (; told < std::ssize(passes) && passes[told].end <= latest; ++told) {
      add(StepKind::kMerge, Stage::kShuffle, reducer, told);
    }
    add(StepKind::kFetch, Stage::kShuffle, reducer, index++);
  }
  return told;
}

std::span<const Story::Stretch> Story::up_to(std::int64_t number) const {
  return {
      stretches_.begin(),
      std::ranges::upper_bound(stretches_, std::max<std::int64_t>(number, 0), {}, &Stretch::begin)};
}

std::span<const Story::Stretch> Story::from(std::int64_t number) const {
  return std::span(stretches_).subspan(up_to(number).size() - 1);
}

Step Story::operator[](std::int64_t number) const {
  const Stretch& stretch = up_to(number).back();
  Step step = stretch.first;
  step.index += std::clamp<std::int64_t>(number - stretch.begin, 0, stretch.count - 1);
  return step;
}

std::span<const Story::Stretch> Story::track(TaskId task, StepKind kind) const {
  return std::ranges::equal_range(by_task_, std::pair(task, kind), {}, track_of);
}

std::int64_t Story::count(TaskId task, StepKind kind, std::int64_t number) const {
  const std::span<const Stretch> stretches = track(task, kind);
  const auto after = std::ranges::upper_bound(stretches, number, {}, &Stretch::begin);
  if (after == stretches.begin()) {
    return 0;
  }
  const Stretch& last = *std::prev(after);
  return last.first.index + std::min(number - last.begin, last.count - 1) + 1;
}

std::optional<std::int64_t> Story::number_of(TaskId task, StepKind kind, std::int64_t index) const {
  if (index < 0 || index >= count(task, kind)) {
    return std::nullopt;
  }
  const Stretch& stretch = *std::prev(std::ranges::upper_bound(
      track(task, kind), index, {}, [](const Stretch& each) { return each.first.index; }));
  return stretch.begin + index - stretch.first.index;
}

}  // namespace mrscope
