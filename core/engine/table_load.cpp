#include "core/engine/table_load.hpp"

#include "core/base/binary_text.hpp"
#include "core/base/error.hpp"
#include "core/engine/sampler.hpp"
#include "core/engine/table_output.hpp"

namespace mrscope {
namespace {

using event::TableAction;
using event::TableStep;

/// Gives a table's steps their task and time. Without detail, it adds up each region's Puts until
/// something else happens.
class StepRecorder {
 public:
  StepRecorder(Recorder& recorder, bool records_each_put)
      : recorder_(recorder), records_each_put_(records_each_put), last_end_(recorder.now()) {}

  void begin(TaskId task) { task_ = task; }

  void add(const TableStep& step) {
    if (step.action != TableAction::kPut || records_each_put_) {
      const Nanos end = recorder_.now();
      // Puts that were added up have no time of their own: it is a part of this step's.
      record_sums(last_end_);
      record(step, end);
      return;
    }
    Sum& sum = sums_[step.region];
    if (sum.step.puts == 0) {
      sum.step.region = step.region;
      sum.first_row = step.row;
    }
    ++sum.step.puts;
    sum.step.cells += step.cells;
    sum.step.bytes += step.bytes;
    sum.step.memstore_bytes = step.memstore_bytes;
  }

  void end() { record_sums(recorder_.now()); }

 private:
  struct Sum {
    TableStep step;
    std::string first_row;
  };

  void record_sums(Nanos end) {
    for (auto& [region, sum] : sums_) {
      sum.step.row = sum.first_row;
      record(sum.step, end);
    }
    sums_.clear();
  }

  void record(TableStep step, Nanos end) {
    static_cast<event::Timed&>(step) = {{task_}, std::exchange(last_end_, end), end};
    recorder_.record(step);
  }

  Recorder& recorder_;
  bool records_each_put_;
  Nanos last_end_;
  TaskId task_;
  std::map<std::int64_t, Sum> sums_;
};

}  // namespace

void check_table_settings(const Job& job, const Settings& settings) {
  if (!job.table) {
    if (settings.append || !settings.table.empty() || settings.regions > 0 ||
        !settings.split_keys.empty() || settings.versions != 1) {
      throw Refusal(
          "{} writes text, not a table, so --append, --table, --regions, --split-keys and "
          "--versions are not for it",
          job.name);
    }
    return;
  }
  if (settings.append && settings.overwrite) {
    throw Refusal("give either --append or --overwrite");
  }
  if (settings.regions > 0 && !settings.split_keys.empty()) {
    throw Refusal("give either --regions or --split-keys");
  }
  if (settings.reducers == 0) {
    throw Refusal("{} writes its table from its reducers, so it needs at least one", job.name);
  }
}

void fit_table_settings(const Job& job, Settings& settings) {
  settings.table.clear();
  if (job.table) {
    settings.reducers = std::max<std::int64_t>(settings.reducers, 1);
    return;
  }
  settings.append = false;
  settings.regions = 0;
  settings.split_keys.clear();
  settings.versions = 1;
}

TableLoad::TableLoad(const Job& job, const Settings& asked)
    : job_(job),
      settings_(asked),
      store_(asked.output, Store::Access::kCreate),
      result_{.name = asked.table.empty() ? job.table->name : asked.table,
              .is_bulk = job.table->is_bulk} {
  result_.existed = store_.has(result_.name);
  if (result_.existed && !asked.append && !asked.overwrite) {
    throw Refusal(
        "the table {} already exists in {}. Add --overwrite to replace it, --append to add to it, "
        "or --table to name another",
        result_.name, asked.output);
  }
  settings_.timestamp = unix_milliseconds();
  if (result_.existed && asked.append) {
    const TableWriter& table =
        table_.emplace(store_.folder_for(result_.name), asked.table_thresholds());
    for (const std::string& family : job.table->families) {
      family_named(table.manifest().families, family);
    }
    settings_.timestamp = table.next_timestamp();
  }
  settle_regions();
  settings_.output = store_.next_run_folder(job.name);
  settings_.overwrite = false;
}

void TableLoad::settle_regions() {
  if (table_) {
    if (settings_.regions > 0 || !settings_.split_keys.empty() || settings_.versions != 1) {
      notes_.push_back(fmt::format("{} keeps the regions and versions that it has", result_.name));
    }
    settings_.regions = 0;
    settings_.split_keys = to_list_binary(table_->manifest().split_keys());
  }
  // This also refuses bad split keys now, and not after all the work.
  const std::int64_t given_regions = std::ssize(
      Manifest::create(families_of(job_), parse_split_keys(settings_.split_keys)).regions);
  if (!result_.is_bulk) {
    return;
  }
  const std::int64_t asked_reducers = settings_.reducers;
  if (table_ || !settings_.split_keys.empty()) {
    settings_.reducers = given_regions;
  } else if (settings_.regions > 0) {
    settings_.reducers = settings_.regions;
  }
  if (asked_reducers != 1 && asked_reducers != settings_.reducers) {
    notes_.push_back(fmt::format("a bulk load has one reducer for each region, so {} and not {}",
                                 settings_.reducers, asked_reducers));
  }
}

std::vector<std::string> TableLoad::split_keys(const JobPlan& plan) {
  if (!settings_.split_keys.empty()) {
    return parse_split_keys(settings_.split_keys);
  }
  const std::int64_t wanted = result_.is_bulk ? settings_.reducers : settings_.regions;
  std::vector<std::string> keys = result_.is_bulk
                                      ? plan.partitioner.boundaries()
                                      : sample_boundaries(job_, settings_, plan.files, wanted);
  if (std::ssize(keys) + 1 < wanted) {
    notes_.push_back(fmt::format("the input has too few row keys for {} regions, so there {} {}",
                                 wanted, keys.empty() ? "is" : "are", keys.size() + 1));
  }
  return keys;
}

bool TableLoad::load(const JobPlan& plan, const fs::path& parts, Recorder& recorder,
                     bool records_each_put, const std::atomic<bool>& stop) {
  if (!table_) {
    table_.emplace(store_.folder_for(result_.name), settings_.table_thresholds(),
                   Manifest::create(families_of(job_, settings_.versions), split_keys(plan)));
  }
  TableWriter& table = *table_;
  table.flush_all();  // what a crash left in the log
  table.note_timestamp(settings_.timestamp);
  record_start(recorder);

  result_.has_puts_in_store = !result_.is_bulk && result_.existed && settings_.append;
  StepRecorder steps(recorder, records_each_put);
  table.watch([&](const TableStep& step) {
    result_.written.add(step);
    steps.add(step);
  });
  try {
    for (std::int64_t reducer = 0; reducer < settings_.reducers; ++reducer) {
      const fs::path part = parts / part_name(TaskId::reduce(reducer));
      steps.begin(TaskId::reduce(reducer));
      if (result_.is_bulk) {
        for (const BulkFile& file : find_bulk_files(part)) {
          table.bulk_load({file.family, file.path, true});
        }
      } else {
        read_log(part, [&](const Edit& edit) {
          if (stop.load(std::memory_order_relaxed)) {
            throw TaskKilled();
          }
          table.put(edit.row, edit.put, settings_.timestamp);
        });
      }
      fs::remove_all(part);
      steps.end();
    }
    table.flush_all();
  } catch (const TaskKilled&) {
    steps.end();
  }
  table.watch({});
  return !stop;
}

void TableLoad::record_start(Recorder& recorder) const {
  const Manifest& manifest = table_->manifest();
  event::Table table{.name = result_.name,
                     .bulk = result_.is_bulk,
                     .appended = result_.existed && settings_.append,
                     .flush_bytes = settings_.flush_bytes};
  for (const Family& family : manifest.families) {
    table.families.emplace_back(family.name);
  }
  for (const Region& region : manifest.regions) {
    if (!table.regions.empty()) {
      table.split_keys.emplace_back(region.rows.start);
    }
    table.regions.push_back(region.id);
    for (const StoreFile& file : region.files) {
      TableStep step{recorder.since(TaskId::reduce(0), recorder.now()), TableAction::kInherit,
                     region.id};
      step.cells = file.cells;
      step.bytes = file.bytes;
      step.outputs = {file.number};
      step.shared = file.is_shared;
      recorder.record(step);
    }
  }
  recorder.record(table);
}

void TableLoad::commit() {
  table_->commit();
  result_.regions = std::ssize(table_->manifest().regions);
  result_.is_loaded = true;
}

}  // namespace mrscope
