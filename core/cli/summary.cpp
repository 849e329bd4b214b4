#include "core/cli/summary.hpp"

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/command_line.hpp"
#include "core/engine/remarks.hpp"

namespace mrscope {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

std::string bar(std::string_view label, float done) {
  constexpr int kCells = 20;
  const std::string filled(static_cast<int>(done * kCells), '#');
  return fmt::format(" {} {:3}% [{:.<{}}]", label, static_cast<int>(done * 100), filled, kCells);
}

std::string task_row(const RunResult::Task& task, const RunResult& result) {
  const bool has_reducers = result.reducers > 0;
  const Counters& counters = task.counters;
  const bool is_map = task.id.is_map();
  const std::string work =
      is_map
          ? fmt::format("{}:{}+{}{}", printable(task.file.filename().native()), task.split_start,
                        task.split_length, has_reducers ? ", " + counted(task.spills, "spill") : "")
          : fmt::format("{} fetched, {}", format_size(counters[Counter::kReduceShuffleBytes]),
                        counted(counters[Counter::kReduceInputGroups], "call"));
  return fmt::format(
      "{:<12}{:>6}{:>10}{:>10}{:>13}{:>13}  {}\n", task.id.name(),
      task.thread / (result.cluster ? result.cluster->slots : 1), format_duration(task.start),
      format_duration(task.end - task.start),
      format_count(counters[is_map ? Counter::kMapInputRecords : Counter::kReduceInputRecords]),
      format_count(counters[is_map ? Counter::kMapOutputRecords : Counter::kReduceOutputRecords]),
      work);
}

/// Of a kind with many tasks, only the slowest.
std::string task_rows(const RunResult& result, TaskKind kind) {
  constexpr std::size_t kMostRows = 40;
  constexpr std::size_t kSlowestRows = 10;
  std::vector<const RunResult::Task*> tasks;
  for (const RunResult::Task& task : result.tasks) {
    if (task.id.kind == kind) {
      tasks.push_back(&task);
    }
  }
  std::string rest;
  if (tasks.size() > kMostRows) {
    std::ranges::sort(tasks, {},
                      [](const RunResult::Task* task) { return task->start - task->end; });
    rest = fmt::format("... and {}; --report lists all\n",
                       counted(static_cast<std::int64_t>(tasks.size() - kSlowestRows),
                               fmt::format("faster {} task", name_of(kind))));
    tasks.resize(kSlowestRows);
  }
  std::string rows;
  for (const RunResult::Task* task : tasks) {
    rows += task_row(*task, result);
  }
  return rows + rest;
}

std::string counter_lines(const RunResult& result) {
  const std::vector<CounterInfo> reported = reported_counters(result.reducers);
  const Counters::Own& own = result.counters.own();
  const std::string of_attempts = result.cluster ? job_counter_lines(*result.cluster) : "";
  const std::size_t more = std::max<std::size_t>(std::ranges::count(of_attempts, '\n'), 1) - 1;
  std::string lines = fmt::format("Counters: {}\n{}\tMap-Reduce Framework\n",
                                  reported.size() + own.size() + more, of_attempts);
  for (const CounterInfo& info : reported) {
    lines += fmt::format("\t\t{}={}\n", info.label, result.counters[info.counter]);
  }
  if (!own.empty()) {
    lines += fmt::format("\t{}\n", printable(result.job));
  }
  for (const auto& [name, count] : own) {
    lines += fmt::format("\t\t{}={}\n", printable(name), count);
  }
  return lines;
}

/// Accounts for every input line, and every byte that the table was written with.
std::string table_lines(const RunResult& result, const RunResult::Table& table) {
  const Counters& counters = result.counters;
  const std::int64_t lines = counters[Counter::kMapInputRecords];
  const std::int64_t rejected = counters.find(kRejectedCounter).value_or(0);
  const std::int64_t dropped = counters.find(kDroppedCounter).value_or(0);
  const TableBytes& written = table.written;
  return fmt::format(
      "Lines:    {} = {} loaded + {}{} rejected + {} blank\n"
      "Table:    {}, {} written, in {}\n"
      "Written:  {} = {} log + {} flushes + {} compactions + {} bulk loaded\n",
      format_count(lines), format_count(lines - rejected - dropped - result.blank_lines),
      dropped > 0 ? format_count(dropped) + " dropped + " : "", format_count(rejected),
      format_count(result.blank_lines), table.name,
      counted(counters[Counter::kReduceOutputRecords], "row"), counted(table.regions, "region"),
      format_size(written.total()), format_size(written.log), format_size(written.flushes),
      format_size(written.compactions), format_size(written.bulk));
}

std::string what_a_failure_left(const RunResult& result, const std::string& out) {
  const std::optional<RunResult::Table>& table = result.table;
  if (!table) {
    return fs::exists(fs::path(out) / "_SUCCESS")
               ? fmt::format("the earlier result in {} is as it was", out)
               : fmt::format("{} has no result. To try again there, add --overwrite", out);
  }
  if (table->is_loaded) {
    return fmt::format("the table {} was loaded in full before that", table->name);
  }
  if (table->has_puts_in_store) {
    return fmt::format("{} may have some of this run's rows. The same command adds the rest",
                       table->name);
  }
  return fmt::format("the table {} {}", table->name,
                     table->existed ? "is as it was" : "was not made");
}

void print_logs(const RunResult& result) {
  constexpr std::int64_t kMostLines = 20;
  std::int64_t lines = 0;
  for (const RunResult::Task& task : result.tasks) {
    for (const auto line : task.log | std::views::split('\n')) {
      if (!line.empty() && ++lines <= kMostLines) {
        print_note(task.id.name(), shortened(std::string_view(line), 200));
      }
    }
  }
  if (lines > kMostLines) {
    print_note("note",
               "the tasks printed more. A trace keeps their logs: see `mrscope trace export`");
  }
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (is_drawn_) {
    std::fputs(kWipeLine, stderr);
  }
}

void ProgressBar::show(Progress progress) {
  if (is_terminal(stderr)) {
    std::fputs((kWipeLine + bar("map", progress.map) + bar("reduce", progress.reduce)).c_str(),
               stderr);
    is_drawn_ = true;
  }
}

std::string where_things_are(const RunResult& result) {
  std::string lines;
  if (!result.rejected_file.empty()) {
    lines += fmt::format("Rejected: {} ({})\n", printable(result.rejected_file.native()),
                         counted(result.counters.find(kRejectedCounter).value_or(0), "line"));
  }
  if (!result.trace_file.empty()) {
    lines += fmt::format("Trace:    {} (give it to `mrscope view`)\n",
                         printable(result.trace_file.native()));
  }
  return lines;
}

std::string job_counter_lines(const ClusterResult& cluster) {
  std::string lines = "\tJob Counters \n";
  for (const AttemptCount& count : cluster.counts) {
    lines += count.value > 0 ? fmt::format("\t\t{}={}\n", count.label, count.value) : "";
  }
  if (cluster.failed_fetches > 0) {
    lines += fmt::format("\t\tFailed fetches={}\n", cluster.failed_fetches);
  }
  return lines;
}

std::string lost_attempt_rows(const ClusterResult& cluster) {
  constexpr std::int64_t kMostRows = 20;
  std::string rows;
  std::int64_t lost = 0;
  for (const ClusterResult::Attempt& attempt : cluster.attempts) {
    if (attempt.outcome != event::Outcome::kSucceeded && ++lost <= kMostRows) {
      rows += fmt::format("{}, attempt {} on node {}: {}, {}\n", attempt.task.name(),
                          attempt.attempt, attempt.node, name_of(attempt.outcome),
                          printable(shortened(attempt.why, 200)));
    }
  }
  if (lost > kMostRows) {
    rows += fmt::format("... and {} more; --report lists all\n", format_count(lost - kMostRows));
  }
  return lost > 0 ? "\nAttempts that did not count:\n" + rows : "";
}

void print_summary(const RunResult& result, const Settings& settings,
                   const std::string& left_by_failure) {
  print_logs(result);
  for (const std::string& note : result.notes) {
    print_note("note", note);
  }
  const std::string lost = result.cluster ? lost_attempt_rows(*result.cluster) : "";
  if (!result.succeeded()) {
    std::fputs(lost.c_str(), stderr);
    print_note("error", result.error);
    print_note("note", left_by_failure.empty() ? what_a_failure_left(result, settings.output)
                                               : left_by_failure);
    std::fputs(where_things_are(result).c_str(), stderr);
    return;
  }
  print_result(fmt::format("{:<12}{:>6}{:>10}{:>10}{:>13}{:>13}\n", "Task",
                           result.cluster ? "Node" : "Thread", "Start", "Time", "Records in",
                           "Records out"));
  print_result(task_rows(result, TaskKind::kMap) + task_rows(result, TaskKind::kReduce) + lost);
  print_result(fmt::format(
      "\n{}\nJob {} completed successfully in {}: {} and {} on {}\nOutput:   {}\n{}",
      counter_lines(result), printable(result.job), format_duration(result.duration),
      counted(result.maps, "map"), counted(result.reducers, "reducer"),
      result.cluster ? counted(result.cluster->nodes, "node") : counted(result.threads, "thread"),
      printable(settings.output),
      (result.table ? table_lines(result, *result.table) : "") + where_things_are(result)));
}

}  // namespace mrscope
