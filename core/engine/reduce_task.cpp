#include "core/engine/reduce_task.hpp"

#include <deque>

#include "core/engine/table_output.hpp"
#include "core/job/watched.hpp"
#include "core/shuffle/fetcher.hpp"
#include "core/shuffle/value_order.hpp"
#include "core/trace/call_recorder.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kCallsBetweenChecks = 4096;

/// Gives each of a reducer's calls the output that is its own, and records it.
class CallLedger {
 public:
  CallLedger(const TaskScope& scope, RecordSink& output)
      : scope_(scope),
        watched_(output, [this](const Record& record) { scope_.detail->output(ended_, record); }),
        batch_(scope.detail != nullptr ? watched_ : output),
        recorder_(scope.recorder, scope.job, scope.task) {}

  RecordBatch& batch() { return batch_; }

  /// The reducer has been given a group.
  void add(Bytes key, std::int64_t values) {
    if (scope_.job.reduce_calls == Job::Calls::kInBatches) {
      waiting_keys_.append(key);
      waiting_.emplace_back(key.size(), values);
    } else {
      end(key, values);
    }
  }

  void end_first_waiting() {
    const auto [key_size, values] = waiting_.front();
    end(waiting_keys_.view().substr(first_key_, key_size), values);
    first_key_ += key_size;
    waiting_.pop_front();
    if (waiting_.empty()) {
      waiting_keys_.drop_front(std::exchange(first_key_, 0));
    }
  }

  /// What has been emitted so far belongs to no call.
  void start() { outputs_before_ = batch_.total(); }
  void finish() { recorder_.finish(); }

 private:
  void end(Bytes key, std::int64_t values) {
    const std::int64_t outputs = batch_.total() - std::exchange(outputs_before_, batch_.total());
    recorder_.add(key, values, scope_.job.reduce_calls == Job::Calls::kOpaque ? 0 : outputs);
    if (scope_.detail != nullptr) {
      batch_.flush();
    }
    ++ended_;
  }

  const TaskScope& scope_;
  WatchedSink watched_;
  RecordBatch batch_;
  CallRecorder recorder_;
  std::int64_t ended_ = 0;
  std::int64_t outputs_before_ = 0;
  std::deque<std::pair<std::size_t, std::int64_t>> waiting_;
  Buffer<char> waiting_keys_;
  std::size_t first_key_ = 0;
};

void reduce_groups(const TaskScope& scope, RunSource& sorted, std::int64_t records,
                   RecordSink& output) {
  CallLedger ledger(scope, output);
  RecordBatch& batch = ledger.batch();
  const std::unique_ptr<AnyReducer> reducer = scope.job.make_reducer();
  TaskContext context = scope.context(batch);
  context.end_call = [&] { ledger.end_first_waiting(); };
  reducer->attach(context);
  reducer->setup();

  std::int64_t calls = 0;
  std::int64_t values_read = 0;
  Groups groups(sorted, scope.job.grouping);
  if (scope.detail != nullptr) {
    groups.watch([&](const Record& record) {
      scope.detail->saw(event::Place::kReduceInput, calls, scope.task.index, record);
    });
  }
  for (ledger.start(); groups.next(); ++calls) {
    reducer->reduce_group(groups);
    const std::int64_t values = groups.skip_values();
    ledger.add(groups.key(), values);
    values_read += values;
    if (calls % kCallsBetweenChecks == 0 || scope.detail != nullptr) {
      scope.check_stop();
      scope.reach((2 + (static_cast<float>(values_read) / static_cast<float>(records))) / 3);
    }
  }
  scope.reach(1);
  reducer->finish_calls();
  ledger.finish();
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

PartFile run_reduce_task(const TaskScope& scope, const FinishedMaps& maps,
                         const fs::path& part_folder) {
  Fetcher fetcher(scope, std::ssize(maps.outputs));
  std::int64_t records = 0;
  scope.phase(event::PhaseName::kCopy, [&] {
    records = fetcher.fetch_all(maps);
    scope.reach(1.0F / 3);
  });

  std::unique_ptr<RunSource> sorted;
  scope.phase(event::PhaseName::kSort, [&] {
    sorted = std::make_unique<Merger>(fetcher.finish());
    scope.reach(2.0F / 3);
  });

  const std::unique_ptr<PartOutput> part = make_output(scope, part_folder);
  scope.phase(event::PhaseName::kReduce, [&] {
    if (scope.settings.value_order == 0) {
      return reduce_groups(scope, *sorted, records, *part);
    }
    ReorderedValues reordered(*sorted, scope.job.sort_order, scope.settings.value_order);
    reduce_groups(scope, reordered, records, *part);
  });
  return part->finish();
}

}  // namespace mrscope
