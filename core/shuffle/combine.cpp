#include "core/shuffle/combine.hpp"

namespace mrscope {

void run_combiner(const TaskScope& scope, RunSource& records, RecordSink& output) {
  RecordBatch batch(output);
  const std::unique_ptr<AnyReducer> combiner = scope.job.make_combiner();
  combiner->attach(scope.context(batch));
  combiner->setup();
  std::int64_t records_in = 0;
  // A combiner's groups follow the sort order, even in a job that groups differently to reduce.
  for (Groups groups(records, scope.job.sort_order); groups.next();) {
    combiner->reduce_group(groups);
    records_in += groups.skip_values();
  }
  combiner->finish_calls();
  combiner->cleanup();
  batch.flush();
  scope.counters[Counter::kCombineInputRecords] += records_in;
  scope.counters[Counter::kCombineOutputRecords] += batch.total();
}

}  // namespace mrscope
