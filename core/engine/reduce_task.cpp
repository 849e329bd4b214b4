#include "core/engine/reduce_task.hpp"

#include "core/engine/table_output.hpp"
#include "core/job/watched.hpp"
#include "core/shuffle/fetcher.hpp"
#include "core/trace/call_recorder.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kCallsBetweenChecks = 4096;

void reduce_groups(const TaskScope& scope, RunSource& sorted, std::int64_t records,
                   RecordSink& output) {
  std::int64_t calls = 0;
  std::int64_t values_read = 0;
  WatchedSink watched(output, [&](const Record& record) { scope.detail->output(calls, record); });
  RecordBatch batch(scope.detail != nullptr ? watched : output);
  const std::unique_ptr<AnyReducer> reducer = scope.job.make_reducer();
  reducer->attach({&scope.settings, &scope.counters, &batch});
  reducer->setup();

  Groups groups(sorted, scope.job.grouping);
  if (scope.detail != nullptr) {
    groups.watch([&](const Record& record) {
      scope.detail->saw(event::Place::kReduceInput, calls, scope.task.index, record);
    });
  }
  CallRecorder recorder(scope.recorder, scope.job, scope.task);
  for (; groups.next(); ++calls) {
    const std::int64_t outputs_before = batch.total();
    reducer->reduce_group(groups);
    const std::int64_t values = groups.skip_values();
    recorder.add(groups.key(), values, batch.total() - outputs_before);
    values_read += values;
    if (scope.detail != nullptr) {
      batch.flush();
    }
    if (calls % kCallsBetweenChecks == 0) {
      scope.check_stop();
      scope.progress = (2 + (static_cast<float>(values_read) / static_cast<float>(records))) / 3;
    }
  }
  recorder.finish();
  reducer->cleanup();
  batch.flush();

  scope.counters[Counter::kReduceInputGroups] += calls;
  scope.counters[Counter::kReduceInputRecords] += values_read;
  scope.counters[Counter::kReduceOutputRecords] += batch.total();
}

std::unique_ptr<PartOutput> make_output(const TaskScope& scope, const fs::path& folder) {
  if (!scope.job.table) {
    return std::make_unique<TextOutput>(scope, folder);
  }
  fs::create_directories(folder);
  if (scope.job.table->is_bulk) {
    return std::make_unique<HFileOutput>(scope, folder);
  }
  return std::make_unique<PutOutput>(scope, folder);
}

}  // namespace

PartFile run_reduce_task(const TaskScope& scope, std::span<const MapOutput> map_outputs,
                         const fs::path& part_folder) {
  const std::int64_t maps = std::ssize(map_outputs);
  Fetcher fetcher(scope, maps);
  std::int64_t records = 0;
  scope.phase(event::PhaseName::kCopy, [&] {
    for (std::int64_t map = 0; map < maps; ++map) {
      records += fetcher.fetch(map, map_outputs[map]);
      scope.progress = static_cast<float>(map + 1) / static_cast<float>(3 * maps);
    }
  });

  std::unique_ptr<RunSource> sorted;
  scope.phase(event::PhaseName::kSort,
              [&] { sorted = std::make_unique<Merger>(fetcher.finish()); });

  const std::unique_ptr<PartOutput> part = make_output(scope, part_folder);
  scope.phase(event::PhaseName::kReduce, [&] { reduce_groups(scope, *sorted, records, *part); });
  return part->finish();
}

}  // namespace mrscope
