#include "core/engine/task_runner.hpp"

#include <numeric>

#include "core/base/error.hpp"
#include "core/engine/reduce_task.hpp"
#include "core/input/encoding.hpp"

namespace mrscope {

using event::Outcome;

TaskRunner::TaskRunner(const JobPlan& plan, const OutputFolder& output, ChunkWriter* trace,
                       Stopwatch clock, std::optional<Focus> focus)
    : plan_(plan),
      output_(output),
      focus_(std::move(focus)),
      progress_(plan.tasks.size()),
      committed_(plan.tasks.size()),
      finished_maps_{std::vector<MapOutput>(plan.splits.size())},
      remarks_(plan.splits.size()) {
  for (std::int64_t slot = 0; slot < plan.topology.all_slots(); ++slot) {
    slots_.push_back({.recorder = Recorder(trace, clock)});
  }
  if (!plan.topology.is_cluster && plan.settings.reduce_attempts <= 1) {
    finished_maps_.fetches_left = std::vector<std::atomic<std::int64_t>>(plan.splits.size());
    std::ranges::fill(finished_maps_.fetches_left, plan.settings.reducers);
  }
}

std::size_t TaskRunner::position_of(TaskId task) const {
  return task.index + (task.is_map() ? 0 : plan_.splits.size());
}

Report TaskRunner::run(event::OfTask id, Slot slot, const std::atomic<bool>& stop, Pacer* pacer) {
  SlotState& state = slots_[slot];
  state.id = id;
  state.recorder.begin_attempt(id.attempt);
  RunResult::Task& attempt = state.attempt;
  attempt = {id.task, slot, state.recorder.now()};
  Report report{.outcome = Outcome::kSucceeded};
  const auto guarded = [&](auto&& work) {
    try {
      work();
    } catch (const TaskKilled&) {
      report.outcome = Outcome::kKilled;
    } catch (const Refusal& refusal) {
      report = {.outcome = Outcome::kFailed, .error = refusal.what(), .is_hopeless = true};
      const std::scoped_lock lock(refusal_mutex_);
      refusal_ = refusal_ ? refusal_ : std::current_exception();
    } catch (...) {
      report = {.outcome = Outcome::kFailed, .error = describe_failure(std::current_exception())};
    }
  };
  TaskState shared{
      .is_map = id.task.is_map(), .index = id.task.index, .attempt = id.attempt, .stop = &stop};
  guarded([&] { run_attempt(state, shared, pacer); });
  shared.kept.reset();
  attempt.log = shared.log.text();
  attempt.end = state.recorder.now();
  if (!attempt.log.empty()) {
    guarded([&] { state.recorder.record(event::Log{id, attempt.log}); });
  }
  if (report.outcome != Outcome::kSucceeded) {
    discard(slot);
  }
  report.counters = attempt.counters;
  report.start = attempt.start;
  report.end = attempt.end;
  return report;
}

void TaskRunner::run_attempt(SlotState& slot, TaskState& state, Pacer* pacer) {
  const TaskId task = slot.id.task;
  std::optional<DetailRecorder> detail;
  if (focus_ && focus_->task.value_or(task) == task) {
    detail.emplace(slot.recorder, plan_.job, plan_.partitioner, task, *focus_);
    state.is_watched = true;
  }
  const TaskScope scope{.task = task,
                        .job = plan_.job,
                        .settings = plan_.settings,
                        .partitioner = plan_.partitioner,
                        .scratch_stem = output_.scratch_stem(slot.id),
                        .counters = slot.attempt.counters,
                        .recorder = slot.recorder,
                        .detail = detail ? &*detail : nullptr,
                        .stop = *state.stop,
                        .progress = progress_[position_of(task)],
                        .state = &state,
                        .pacer = pacer};
  scope.check_stop();
  if (task.is_map()) {
    const Split& split = plan_.splits[task.index];
    const InputFile& file = plan_.files[split.file];
    state.input_name = file.name;
    state.split_start = split.start;
    state.split_length = split.length;
    state.line_at = [&file](std::int64_t offset) { return line_number_at(file, offset); };
    SortBuffer& buffer = slot.sort_buffer ? *slot.sort_buffer : slot.sort_buffer.emplace();
    slot.map = run_map_task(scope, file, split, buffer, output_.part_folder(slot.id));
    slot.part = slot.map.part;
    slot.attempt.file = file.name;
    slot.attempt.split_start = split.start;
    slot.attempt.split_length = split.length;
    slot.attempt.spills = slot.map.spills;
  } else {
    slot.sort_buffer.reset();
    slot.part = run_reduce_task(scope, finished_maps_, output_.part_folder(slot.id));
  }
  if (detail) {
    detail->finish();
  }
}

void TaskRunner::commit(Slot slot) {
  SlotState& state = slots_[slot];
  const TaskId task = state.id.task;
  if (task.is_map()) {
    finished_maps_.outputs[task.index] = state.map.output;
    finished_maps_.news.push_back(task.index);
    remarks_[task.index] = std::move(state.map.remarks);
  }
  if (const std::optional<PartFile>& part = state.part) {
    const Nanos start = state.recorder.now();
    output_.commit_task(state.id, part->name);
    state.recorder.record(
        event::Commit{state.recorder.since(task, start), part->name, part->records, part->bytes});
  }
  committed_[position_of(task)] = state.attempt;
  progress_[position_of(task)] = 1;
}

void TaskRunner::discard(Slot slot) { output_.abort_task(slots_[slot].id); }

void TaskRunner::destroy_output(std::int64_t map) const {
  fs::remove(finished_maps_.outputs[map].path);
}

void TaskRunner::withdraw_output(std::int64_t map) {
  finished_maps_.outputs[map] = {};
  committed_[map].reset();
  progress_[map] = 0;
}

Progress TaskRunner::progress() const {
  const auto mean = [](std::span<const std::atomic<float>> tasks) {
    return tasks.empty() ? 0
                         : std::accumulate(tasks.begin(), tasks.end(), 0.0F) /
                               static_cast<float>(tasks.size());
  };
  const std::span all(progress_);
  return {mean(all.first(plan_.splits.size())), mean(all.subspan(plan_.splits.size()))};
}

void TaskRunner::flush_events() {
  for (SlotState& slot : slots_) {
    slot.recorder.flush();
  }
}

void TaskRunner::release_memory() {
  for (SlotState& slot : slots_) {
    slot.sort_buffer.reset();
  }
}

void TaskRunner::rethrow_refusal() const {
  if (refusal_) {
    std::rethrow_exception(refusal_);
  }
}

std::vector<RunResult::Task> TaskRunner::committed_tasks() const {
  std::vector<RunResult::Task> tasks;
  for (const std::optional<RunResult::Task>& task : committed_) {
    if (task) {
      tasks.push_back(*task);
    }
  }
  return tasks;
}

std::vector<RemarksOfFile> TaskRunner::remarks() const {
  std::vector<std::size_t> maps(plan_.splits.size());
  std::ranges::iota(maps, 0);
  std::ranges::sort(maps, {}, [&](std::size_t map) { return plan_.splits[map].start; });
  std::vector<RemarksOfFile> files;
  files.reserve(plan_.files.size());
  for (const InputFile& file : plan_.files) {
    files.push_back({&file});
  }
  for (const std::size_t map : maps) {
    files[plan_.splits[map].file].splits.push_back(&remarks_[map]);
  }
  return files;
}

}  // namespace mrscope
