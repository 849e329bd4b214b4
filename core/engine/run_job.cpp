#include "core/engine/run_job.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "core/base/error.hpp"
#include "core/engine/table_load.hpp"
#include "core/engine/task_runner.hpp"
#include "core/engine/thread_runner.hpp"
#include "core/input/encoding.hpp"
#include "core/trace/trace.hpp"

namespace mrscope {
namespace {

using event::Outcome;

const std::atomic<bool> kNeverCancelled = false;

void check_property_choices(const Job& job, const Settings& settings) {
  for (const auto& [name, choices] : job.property_choices) {
    const auto given = settings.properties.find(name);
    if (given != settings.properties.end() && !std::ranges::contains(choices, given->second)) {
      throw Refusal("{} must be {}, not \"{}\"", name, fmt::join(choices, " or "), given->second);
    }
  }
}

class JobRun {
 public:
  JobRun(const Job& job, const Settings& settings, const RunControl& control)
      : job_(job),
        control_(control),
        cancel_(control.cancel != nullptr ? *control.cancel : kNeverCancelled),
        listing_(list_inputs(settings.inputs, settings.recursive)),
        table_(job.table ? std::make_unique<TableLoad>(job, settings) : nullptr),
        settings_(table_ ? table_->settings() : settings),
        output_(settings_, listing_.files),
        result_{.job = job.name, .notes = listing_.notes, .reducers = settings_.reducers} {
    for (auto [file, name] : std::views::zip(listing_.files, control.input_names)) {
      file.name = name;
    }
    std::ranges::move(unhonoured_properties(job, settings), std::back_inserter(result_.notes));
    if (settings.combiner == true && !job.make_combiner) {
      result_.notes.push_back(fmt::format("{} has no combiner, so none runs", job.name));
    }
  }

  RunResult run() {
    try {
      result_.outcome = run_tasks() && load_table() ? Outcome::kSucceeded : Outcome::kKilled;
      if (result_.succeeded()) {
        end_trace();
        if (table_ && !control_.focus) {
          table_->commit();
        }
        result_.trace_file = output_.commit();
      } else {
        result_.error = "the job was interrupted";
      }
    } catch (const Refusal&) {
      throw;
    } catch (...) {
      result_.outcome = Outcome::kFailed;
      result_.error = describe_failure(std::current_exception());
    }
    if (!result_.succeeded()) {
      abort();
    }
    const fs::path rejected = fs::path(settings_.output) / kRejectedFileName;
    const bool is_this_runs = result_.succeeded() || !output_.replaces();
    result_.rejected_file = is_this_runs && fs::exists(rejected) ? rejected : "";
    if (table_) {
      result_.table = table_->result();
    }
    result_.duration = clock_.elapsed();
    return result_;
  }

 private:
  /// False if it was cancelled.
  bool run_tasks() {
    // Faults change no record, so a run that only looks for detail does without them.
    const JobPlan& plan =
        plan_.emplace(job_, settings_, listing_.files, settings_.is_on_cluster() && !control_.focus,
                      output_.scratch_folder(), cancel_);
    Master& master = master_.emplace(settings_, plan.topology, needed_tasks(plan),
                                     std::ssize(plan.splits), [this] { return clock_.elapsed(); });
    result_.maps = std::ssize(plan.splits);
    result_.threads = plan.threads;
    const std::optional<Focus> focus = start_trace(plan);
    TaskRunner& runner = runner_.emplace(plan, output_, trace_.get(), clock_, focus);

    const auto keep_going = [&] {
      if (control_.on_progress) {
        control_.on_progress(runner.progress());
      }
      return !cancel_;
    };
    if (cancel_) {
      return false;
    }
    if (plan.topology.is_cluster) {
      run_in_lockstep(master, runner, plan.topology.all_slots(), plan.threads, keep_going);
      result_.cluster = ClusterResult::of(master, plan.topology);
      result_.notes.append_range(master.faults().notes());
    } else {
      run_on_threads(master, runner, plan.threads, keep_going);
    }
    result_.tasks = runner.committed_tasks();
    for (const RunResult::Task& task : result_.tasks) {
      result_.counters += task.counters;
    }
    // A changed file explains whatever else went wrong, so it is looked for first.
    std::ranges::for_each(plan.files, &InputFile::check_unchanged);
    runner.rethrow_refusal();
    if (master.outcome() == Outcome::kFailed) {
      throw Error("{}", master.failure());
    }
    if (master.outcome() != Outcome::kSucceeded || cancel_) {
      return false;
    }
    const std::vector<RemarksOfFile> remarks = runner.remarks();
    std::ranges::move(gather_remarks(remarks, output_.work_folder() / kRejectedFileName),
                      std::back_inserter(result_.notes));
    check_most_lines_were_good(remarks, job_);
    for (const RemarksOfFile& file : remarks) {
      for (const SplitRemarks* split : file.splits) {
        result_.blank_lines += split->blank_lines();
      }
    }
    return true;
  }

  /// False if it was cancelled. A run that only looks for detail has no need of the table.
  bool load_table() {
    if (!table_ || control_.focus) {
      return true;
    }
    runner_->release_memory();
    Recorder recorder(trace_.get(), clock_);
    const bool is_whole =
        table_->load(*plan_, output_.committed_folder(), recorder, is_detailed_, cancel_);
    recorder.flush();
    result_.notes.append_range(table_->take_notes());
    return is_whole;
  }

  /// Returns the detail that is to be recorded.
  std::optional<Focus> start_trace(const JobPlan& plan) {
    if (settings_.no_trace) {
      return std::nullopt;
    }
    auto trace = std::make_unique<ChunkWriter>(output_.work_folder() / kTraceFileName);
    Recorder recorder(trace.get(), clock_);
    is_detailed_ = plan.record(recorder);
    trace_ = std::move(trace);
    return is_detailed_ && !control_.focus ? Focus() : control_.focus;
  }

  std::vector<TaskId> needed_tasks(const JobPlan& plan) const {
    std::vector<TaskId> tasks = plan.tasks;
    if (const std::optional<TaskId> wanted = control_.focus.value_or(Focus()).task) {
      std::erase_if(tasks, [&](TaskId task) {
        return task != *wanted && (wanted->is_map() || !task.is_map());
      });
    }
    return tasks;
  }

  void end_trace() {
    if (!trace_) {
      return;
    }
    if (runner_) {
      runner_->flush_events();
    }
    Recorder recorder(trace_.get(), clock_);
    master_->chronicle().record(recorder);
    for (const Nanos time : master_->chronicle().heartbeats()) {
      recorder.record(event::Heartbeat{time});
    }
    recorder.record(result_.end_event(clock_.elapsed()));
    recorder.flush();
    trace_->finish();
    trace_.reset();
  }

  void abort() {
    if (table_) {
      table_->abort();
    }
    output_.discard_parts();  // first, since a full disk may be why the job failed
    bool has_trace = trace_ != nullptr;
    try {
      end_trace();
    } catch (const Error&) {
      has_trace = false;
    }
    if (!has_trace) {
      fs::remove(output_.work_folder() / kTraceFileName);
    }
    result_.trace_file = output_.abort();
  }

  const Job& job_;
  const RunControl& control_;
  const std::atomic<bool>& cancel_;
  Stopwatch clock_;
  Listing listing_;
  std::unique_ptr<TableLoad> table_;  // of a table job
  const Settings& settings_;
  OutputFolder output_;
  RunResult result_;
  std::optional<JobPlan> plan_;
  std::optional<Master> master_;
  std::unique_ptr<ChunkWriter> trace_;
  bool is_detailed_ = false;
  std::optional<TaskRunner> runner_;
};

}  // namespace

RunResult run_job(const Job& job, const Settings& settings, const RunControl& control) {
  check_encoding_name(settings.encoding);
  check_property_choices(job, settings);
  check_table_settings(job, settings);
  RunResult result = JobRun(job, settings, control).run();
  if (!settings.report.empty()) {
    write_file(settings.report, report_json(result));
  }
  return result;
}

std::string describe_failure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    return "out of memory. Use a smaller --buffer, or fewer --threads";
  } catch (const fs::filesystem_error& problem) {
    return fmt::format("cannot use {}: {}", problem.path1().native(), problem.code().message());
  } catch (const std::exception& problem) {
    return problem.what();
  } catch (...) {
    return "the job threw something that is no std::exception";
  }
}

}  // namespace mrscope
