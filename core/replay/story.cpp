#include "core/replay/story.hpp"

namespace mrscope {
namespace {

std::pair<TaskId, StepKind> track_of(const Story::Stretch& stretch) {
  return {stretch.first.task, stretch.first.kind};
}

}  // namespace

Story::Story(const Trace& trace, const std::map<TaskId, TaskRecords>& records) {
  using enum StepKind;
  const auto each = [&](TaskKind kind, auto&& visit) {
    const std::int64_t tasks = kind == TaskKind::kMap ? trace.job().maps : trace.job().reducers;
    for (std::int64_t index = 0; index < tasks; ++index) {
      visit(TaskId{kind, index});
    }
  };

  add(kStart, Stage::kSplit, {}, 0);
  each(TaskKind::kMap, [&](TaskId map) { add(kSplit, Stage::kSplit, map, 0); });
  each(TaskKind::kMap, [&](TaskId map) {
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
  std::vector<std::int64_t> passes_told;
  each(TaskKind::kReduce,
       [&](TaskId reducer) { passes_told.push_back(add_fetches(trace, reducer)); });
  each(TaskKind::kReduce, [&](TaskId reducer) {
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
  add(kEnd, Stage::kCommit, {}, 0);

  for (int stage = 0; stage <= kStages; ++stage) {
    const auto first = std::ranges::lower_bound(stretches_, stage, {}, [](const Stretch& stretch) {
      return static_cast<int>(stretch.first.stage);
    });
    stage_begins_[stage] = first == stretches_.end() ? size() : first->begin;
  }
  by_task_ = stretches_;
  std::ranges::stable_sort(by_task_, {}, track_of);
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
  for (std::int64_t index = 0; const event::Fetch& fetch : trace.of<event::Fetch>(reducer)) {
    for (; told < std::ssize(passes) && passes[told].end <= fetch.start; ++told) {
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
