#pragma once

#include "core/engine/job_plan.hpp"
#include "core/engine/run_result.hpp"
#include "core/table/store.hpp"
#include "core/table/table_writer.hpp"

namespace mrscope {

/// A table job's dealings with its store. It claims the table before the job starts, and once all
/// reducers have committed, it takes their parts into the table one reducer after another. So Puts
/// reach a region in the same order whichever thread was faster.
class TableLoad {
 public:
  /// Refuses a store or a table that may not be written.
  TableLoad(const Job& job, const Settings& asked);

  /// What the job runs with. Its output is this run's folder in the store, and a bulk load has one
  /// reducer for each region.
  const Settings& settings() const { return settings_; }

  /// `parts` is the folder of the committed parts, which are used up. False if `stop` was set.
  bool load(const JobPlan& plan, const fs::path& parts, Recorder& recorder, bool records_each_put,
            const std::atomic<bool>& stop);
  /// Until this, a new table, a replaced one and a bulk load are not in the store.
  void commit();
  /// Frees the disk of what was not committed.
  void abort() { table_.reset(); }

  const RunResult::Table& result() const { return result_; }
  /// Sentences for the user, that were not taken yet.
  std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

 private:
  void settle_regions();
  std::vector<std::string> split_keys(const JobPlan& plan);
  void record_start(Recorder& recorder) const;

  const Job& job_;
  Settings settings_;
  Store store_;
  std::optional<TableWriter> table_;
  RunResult::Table result_;
  std::vector<std::string> notes_;
};

/// Refuses the flags of a table job for another job, and the other way round.
void check_table_settings(const Job& job, const Settings& settings);

/// Changes settings that were made for another job, so that they pass that check.
void fit_table_settings(const Job& job, Settings& settings);

}  // namespace mrscope
