#include "core/replay/replay.hpp"

#include <ranges>

#include "core/replay/table_rows.hpp"

namespace mrscope {
namespace {

using event::Place;

std::map<TaskId, TaskRecords> records_of(const Trace& trace, std::span<const TaskId> tasks) {
  std::map<TaskId, TaskRecords> records;
  for (const TaskId task : trace.job().detailed ? tasks : tasks.first(0)) {
    records.try_emplace(task, trace, task);
  }
  return records;
}

/// The time in which a map called map(). One that failed has only its attempt to go by.
event::Timed mapping_time(const Trace& trace, TaskId map) {
  if (const auto phases = trace.of<event::Phase>(map); !phases.empty()) {
    return phases.front();
  }
  const auto* const attempt = trace.last<event::Attempt>(map);
  return attempt != nullptr ? event::Timed(*attempt) : event::Timed();
}

}  // namespace

Replay::Replay(const fs::path& trace_path)
    : trace_(trace_path),
      tasks_(all_tasks(job().maps, job().reducers)),
      records_(records_of(trace_, tasks_)),
      lanes_(lanes_of(trace_)),
      happenings_(happenings_of(trace_, lanes_)),
      story_(trace_, records_, happenings_),
      summaries_(tasks_.size()),
      first_start_(trace_.end().end_ns) {
  summarise_tasks();
  number_lines();
  for (const event::Attempt& attempt : trace_.all<event::Attempt>()) {
    first_start_ = std::min(first_start_, attempt.start);
  }
}

void Replay::summarise_tasks() {
  for (const Story::Stretch& stretch : story_.from(0)) {
    const Step& step = stretch.first;
    if (step.has_task() && step.kind != StepKind::kSplit && step.stage != Stage::kCommit) {
      TaskSummary& task = summaries_[position_of(step.task)];
      task.first_step = std::min(task.first_step, stretch.begin);
      task.last_step = stretch.begin + stretch.count - 1;
    }
  }
  for (const Happening& happening : trace_.has_records() ? std::span<Happening>() : happenings_) {
    if (happening.incident == nullptr) {
      TaskSummary& task = summaries_[position_of(happening.attempt->task)];
      const std::int64_t step = step_of(happening);
      task.first_step = std::min(task.first_step, step);
      if (happening.attempt == trace_.last<event::Attempt>(happening.attempt->task)) {
        task.last_step = step;  // not that of a rival which is killed afterwards
      }
    }
  }
  for (const TaskId id : tasks_) {
    TaskSummary& task = summaries_[position_of(id)];
    if (const auto* const attempt = trace_.last<event::Attempt>(id)) {
      task.attempt = attempt;
      task.counters = event::counters_of(attempt->counters);
      if (task.first_step == INT64_MAX) {  // it had nothing to do
        task.first_step = task.last_step = story_.begin(Stage::kCommit);
      }
    }
    task.fetched_before.emplace_back();
    for (const event::Fetch& fetch : trace_.of<event::Fetch>(id)) {
      const Traffic before = task.fetched_before.back();
      task.fetched_before.push_back({before.records + fetch.records, before.bytes + fetch.bytes});
      task.fetched_all_by.push_back(
          std::max(fetch.end, task.fetched_all_by.empty() ? 0 : task.fetched_all_by.back()));
    }
    task.bytes_before.push_back(0);
    if (const TaskRecords* const seen = records(id)) {
      for (const event::Record* record : seen->at(Place::kEmitted)) {
        task.bytes_before.push_back(task.bytes_before.back() + record->bytes);
      }
    }
  }
}

void Replay::number_lines() {
  std::vector<event::Split> splits(std::from_range, trace_.all<event::Split>());
  std::ranges::sort(splits, {}, &event::Split::start);
  std::vector<std::int64_t> lines_so_far(trace_.all<event::Input>().size());
  for (const event::Split& split : splits) {
    summaries_[position_of(split.task)].first_line += lines_so_far[split.input];
    const auto* const read = trace_.last<event::Read>(split.task);
    lines_so_far[split.input] += read != nullptr ? read->lines : 0;
  }
}

const event::Input& Replay::input_of(std::int64_t map) const {
  return trace_.all<event::Input>()[split(map).input];
}

const TaskRecords* Replay::records(TaskId task) const {
  const auto found = records_.find(task);
  return found != records_.end() ? &found->second : nullptr;
}

std::int64_t Replay::done(TaskId task, StepKind kind, const Moment& moment) const {
  if (!moment.time) {
    return story_.count(task, kind, moment.step);
  }
  if (kind == StepKind::kCall) {
    return task.is_map() ? 0 : trace_.calls_ended_by(task.index, *moment.time);
  }
  const auto indexes = std::views::iota(std::int64_t{0}, story_.count(task, kind));
  return std::ranges::partition_point(
             indexes,
             [&](std::int64_t index) {
               return time_of({.kind = kind, .task = task, .index = index}) <= *moment.time;
             }) -
         indexes.begin();
}

bool Replay::has_begun(TaskId task, const Moment& moment) const {
  const auto* const attempt = summary(task).attempt;
  return moment.time ? attempt != nullptr && attempt->start <= *moment.time
                     : summary(task).first_step <= moment.step;
}

bool Replay::has_finished(TaskId task, const Moment& moment) const {
  const auto* const attempt = summary(task).attempt;
  return attempt != nullptr &&
         (moment.time ? attempt->end <= *moment.time : summary(task).last_step <= moment.step);
}

Nanos Replay::time_of_emit(TaskId map, std::int64_t records) const {
  const Records emitted = this->records(map)->at(Place::kEmitted);
  event::Timed filling = mapping_time(trace_, map);
  if (records <= 0) {
    return filling.start;
  }
  const std::int64_t spill = emitted[records - 1]->spill;
  const auto spills = trace_.of<event::Spill>(map);
  if (spill > 0 && spill <= std::ssize(spills)) {
    filling.start = spills[spill - 1].end;
  }
  if (spill >= 0 && spill < std::ssize(spills)) {
    filling.end = std::min(filling.end, spills[spill].start);
  }
  const Records together = this->records(map)->emitted_for(spill);
  const auto share = static_cast<double>(records - (together.data() - emitted.data())) /
                     static_cast<double>(std::max<std::size_t>(together.size(), 1));
  return filling.start + static_cast<Nanos>(share * static_cast<double>(filling.duration()));
}

Nanos Replay::time_of(const Step& step) const {
  const TaskId task = step.task;
  switch (step.kind) {
    case StepKind::kStart:
      return 0;
    case StepKind::kSplit:
      return first_start();
    case StepKind::kLine: {
      const Records emitted = records(task)->at(Place::kEmitted);
      return time_of_emit(
          task,
          std::ranges::lower_bound(emitted, step.index, {}, &event::Record::at) - emitted.begin());
    }
    case StepKind::kEmit:
      return time_of_emit(task, step.index + 1);
    case StepKind::kFetch:
      return summary(task).fetched_all_by[step.index];
    case StepKind::kCluster:
      return happenings_[step.index].time;
    case StepKind::kFill: {
      const auto spills = trace_.of<event::Spill>(task);
      return step.index + 1 < std::ssize(spills) ? spills[step.index].start
                                                 : mapping_time(trace_, task).end;
    }
    default:
      return span_of(step).end;
  }
}

event::Timed Replay::span_of(const Step& step) const {
  const TaskId task = step.task;
  switch (step.kind) {
    case StepKind::kSpill:
      return trace_.of<event::Spill>(task)[step.index];
    case StepKind::kMerge:
      return trace_.of<event::MergePass>(task)[step.index];
    case StepKind::kFetch:
      return trace_.of<event::Fetch>(task)[step.index];
    case StepKind::kCall:
      return trace_.call(task.index, step.index);
    case StepKind::kCommit:
      return trace_.of<event::Commit>(task)[step.index];
    case StepKind::kTable:
      return trace_.of<event::TableStep>(task)[step.index];
    case StepKind::kCluster:
      if (const auto* const attempt = happenings_[step.index].attempt) {
        return *attempt;
      }
      break;
    default:
      break;
  }
  const auto* const attempt = step.has_task() ? trace_.last<event::Attempt>(task) : nullptr;
  return attempt != nullptr ? event::Timed(*attempt) : event::Timed{{task}, 0, trace_.end().end_ns};
}

const Happening* Replay::happening_at(const Moment& moment) const {
  const std::int64_t passed = done({}, StepKind::kCluster, moment);
  return passed > 0 ? &happenings_[passed - 1] : nullptr;
}

std::int64_t Replay::step_of(const Happening& happening) const {
  return story_.number_of({}, StepKind::kCluster, &happening - happenings_.data()).value();
}

Nanos Replay::cluster_time(const Moment& moment) const {
  if (moment.time) {
    return *moment.time;
  }
  const Step step = story_[moment.step];
  if (happenings_.empty() || step.kind == StepKind::kEnd) {
    return time_of(step);
  }
  const Happening* const last = happening_at(moment);
  return last != nullptr ? last->time : first_start_ - 1;
}

std::int64_t Replay::heartbeat_at(Nanos time) const {
  constexpr Nanos kSecond = 1'000'000'000;
  if (!trace_.has_records()) {
    return (time / kSecond) + 1;
  }
  const auto beats = trace_.all<event::Heartbeat>();
  const auto next = std::ranges::upper_bound(beats, time, {}, &event::Heartbeat::time_ns);
  return std::max<std::int64_t>(next - beats.begin() - 1, 0);
}

std::vector<const event::Attempt*> Replay::running_at(Nanos time) const {
  std::vector<const event::Attempt*> running;
  for (const auto& lane : lanes_) {
    const auto next = std::ranges::upper_bound(lane, time, {}, &event::Attempt::end);
    if (next != lane.end() && (*next)->start <= time) {
      running.push_back(*next);
    }
  }
  return running;
}

Traffic Replay::traffic(std::int64_t reducer, std::int64_t first, std::int64_t end) const {
  const std::vector<Traffic>& before = summary(TaskId::reduce(reducer)).fetched_before;
  const std::int64_t last = std::clamp<std::int64_t>(end, 0, std::ssize(before) - 1);
  const Traffic& from = before[std::min(first, last)];
  return {before[last].records - from.records, before[last].bytes - from.bytes};
}

std::vector<std::int64_t> Replay::loads() const {
  std::vector<std::int64_t> records;
  for (std::int64_t reducer = 0; reducer < job().reducers; ++reducer) {
    records.push_back(traffic(reducer, 0, INT64_MAX).records);
  }
  return records;
}

std::int64_t Replay::emitted_bytes(std::int64_t map, std::int64_t records) const {
  const std::vector<std::int64_t>& before = summary(TaskId::map(map)).bytes_before;
  return before[std::clamp<std::int64_t>(records, 0, std::ssize(before) - 1)];
}

std::optional<std::string> Replay::key_of(const Step& step) const {
  if (step.kind == StepKind::kEmit) {
    return std::string(records(step.task)->at(Place::kEmitted)[step.index]->group_key());
  }
  if (step.kind == StepKind::kCall) {
    return std::string(trace_.call(step.task.index, step.index).key);
  }
  if (step.kind == StepKind::kTable) {
    return key_of_put(*this, trace_.of<event::TableStep>(step.task)[step.index]);
  }
  return std::nullopt;
}

}  // namespace mrscope
