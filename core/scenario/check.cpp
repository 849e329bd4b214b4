#include "core/scenario/check.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <condition_variable>
#include <ranges>
#include <thread>

#include "core/base/binary_text.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/engine/remarks.hpp"
#include "core/external/properties.hpp"
#include "core/replay/phrases.hpp"
#include "core/scenario/answer.hpp"
#include "core/table/table.hpp"

namespace mrscope {
namespace {

constexpr int kLinesShown = 5;

std::string in_quotes(std::string_view text) { return mrscope::in_quotes(text, 100); }

template <class T>
void compare(Problems& problems, std::string_view what, const std::optional<T>& expected,
             const T& got) {
  if (expected && *expected != got) {
    problems.push_back(fmt::format("{}: expected {}, got {}", what, *expected, got));
  }
}

void compare_counters(Problems& problems, const Expectations& expect, const Counters& counters) {
  for (const auto& [name, expected] : expect.counters) {
    const std::optional<std::int64_t> got = counters.find(name);
    if (got || (name == kRejectedCounter)) {
      compare(problems, "counter " + name, std::optional(expected), got.value_or(0));
      continue;
    }
    std::vector<std::string_view> known{kRejectedCounter};
    std::ranges::transform(kCounters, std::back_inserter(known), &CounterInfo::name);
    for (const auto& [own, count] : counters.own()) {
      known.emplace_back(own);
    }
    problems.push_back(fmt::format("there is no counter {}. Did you mean {}?", in_quotes(name),
                                   nearest_name(name, known)));
  }
}

void compare_output(Problems& problems, const Expectations& expect, const ScenarioRun& run) {
  const std::string& separator = run.settings().separator;
  const std::vector<std::string> lines = expect.lines.value_or(std::vector<std::string>());
  std::map<std::string, std::vector<std::string>, std::less<>> found;
  for (const auto& [key, value] : expect.output) {
    found[key];
  }
  std::size_t count = 0;
  int differing = 0;
  const auto differs = [&](const std::string& expected, const std::string& got) {
    if (++differing <= kLinesShown) {
      problems.push_back(
          fmt::format("output line {}: expected {}, got {}", count + 1, expected, got));
    }
  };
  run.each_output_line([&](std::string_view line) {
    // A tuple key has separators of its own, so the key may end at any of them.
    for (std::size_t from = 0, end = 0; !found.empty() && from <= line.size(); from = end + 1) {
      end = std::min(line.find(separator, from), line.size());
      if (const auto key = found.find(line.substr(0, end));
          key != found.end() && key->second.size() < 2) {
        key->second.emplace_back(line.substr(std::min(end + separator.size(), line.size())));
      }
    }
    if (expect.lines && (count >= lines.size() || lines[count] != line)) {
      differs(count < lines.size() ? in_quotes(lines[count]) : "no more", in_quotes(line));
    }
    ++count;
  });
  for (; count < lines.size(); ++count) {
    differs(in_quotes(lines[count]), "no more");
  }
  if (differing > kLinesShown) {
    problems.push_back(fmt::format("and {} more output lines differ", differing - kLinesShown));
  }
  for (const auto& [key, expected] : expect.output) {
    const std::vector<std::string>& got = found[key];
    if (got != std::vector{expected}) {
      problems.push_back(fmt::format("output {}: expected {}, got {}{}", in_quotes(key),
                                     in_quotes(expected),
                                     got.empty() ? "no such key" : in_quotes(got.front()),
                                     got.size() > 1 ? " and more lines with that key" : ""));
    }
  }
}

void compare_answers(Problems& problems, const Answer& expected, const Answer& got) {
  if (!expected.error().empty()) {
    problems.push_back("the job that same_as names failed: " + printable(expected.error()));
    return;
  }
  for (const auto& [lead, lines] :
       {std::pair("output lacks", expected.lines_not_in(got)),
        std::pair("output has too many:", got.lines_not_in(expected))}) {
    if (!lines.empty()) {
      const std::int64_t more = std::ssize(lines) - kLinesShown;
      problems.push_back(fmt::format(
          "{} {}{}", lead,
          fmt::join(lines | std::views::take(kLinesShown) | std::views::transform(in_quotes), ", "),
          more > 0 ? " and " + counted(more, "other line") : ""));
    }
  }
}

/// With another job in place of its first, wherever that is used.
Scenario with_job(Scenario scenario, const std::string& job) {
  for (Scenario& later : scenario.then) {
    if (later.settings.job == scenario.settings.job) {
      later.settings.job = job;
    }
  }
  scenario.settings.job = job;
  scenario.job_source.reset();
  // Each job would write over the one before.
  scenario.settings.output = scenario.settings.trace = scenario.settings.report = "";
  return scenario;
}

Answer answer_of(const Scenario& scenario, const RunControl& control) try {
  return Answer::of(ScenarioRun(scenario, control));
} catch (const Error& problem) {
  return Answer({}, problem.what());
}

void compare_table(Problems& problems, const Expectations& expect, const ScenarioRun& run) {
  const std::optional<RunResult::Table>& written = run.result().table;
  if (!written || !written->is_loaded) {
    problems.emplace_back("rows, regions or cells are expected, but the job loaded no table");
    return;
  }
  Table table = run.open_table();
  compare(problems, "rows", expect.rows, table.scan({}, [](const Cell&) {}));
  compare(problems, "regions", expect.regions, written->regions);
  for (const auto& [place, expected] : expect.cells) {
    const auto& [row, column] = place;
    std::optional<std::string> got;
    table.scan({RowRange::of_row(to_bytes_binary(row))}, [&](const Cell& cell) {
      if (fmt::format("{}:{}", cell.family, cell.qualifier) == column) {
        got = readable_value(cell.value);
      }
    });
    if (got != expected) {
      problems.push_back(fmt::format("cell {} {}: expected {}, got {}", in_quotes(row),
                                     in_quotes(column), in_quotes(expected),
                                     got ? in_quotes(*got) : "no such cell"));
    }
  }
}

Problems compare_failure(const Expectations& expect, const std::string& error) {
  if (!expect.failure) {
    return {"the job failed: " + printable(error)};
  }
  if (!error.contains(*expect.failure)) {
    return {fmt::format("expected a failure that says {}, got: {}", in_quotes(*expect.failure),
                        printable(error))};
  }
  return {};
}

/// A flag that is set when another is, or when time is up.
class Deadline {
 public:
  Deadline(const std::atomic<bool>* cancel, Nanos limit)
      : watcher_([this, cancel, limit](const std::stop_token& leave) {
          const Stopwatch clock;
          std::mutex mutex;
          std::unique_lock lock(mutex);
          while (!leave.stop_requested() && !stop) {
            std::condition_variable_any().wait_for(lock, leave, std::chrono::milliseconds(10),
                                                   [] { return false; });
            has_passed = limit > 0 && clock.elapsed() > limit;
            stop = has_passed || (cancel != nullptr && *cancel);
          }
        }) {}

  std::atomic<bool> stop = false;
  std::atomic<bool> has_passed = false;

 private:
  std::jthread watcher_;
};

}  // namespace

Problems run_and_compare(const Scenario& scenario, const RunControl& control,
                         std::optional<ScenarioRun>& run, bool is_submission) {
  const Expectations& expect = scenario.expect;
  try {
    run.emplace(scenario, control);
  } catch (const Refusal& refusal) {
    return compare_failure(expect, refusal.what());
  } catch (const Error& problem) {
    return {printable(problem.what())};
  }
  const RunResult& result = run->result();
  if (result.outcome == event::Outcome::kKilled) {
    return {result.error};
  }
  Problems problems;
  if (!result.succeeded()) {
    problems = compare_failure(expect, result.error);
    if (!problems.empty()) {
      return problems;
    }
  } else if (expect.failure) {
    problems.emplace_back("expected a failure, but the job succeeded");
  }
  std::vector<std::int64_t> spills;
  for (const RunResult::Task* map : result.maps_in_file_order()) {
    spills.push_back(map->spills);
  }
  compare(problems, "rounds", expect.rounds, std::int64_t{std::ssize(run->rounds())});
  compare(problems, "maps", expect.maps, result.maps);
  compare(problems, "reducers", expect.reducers, result.reducers);
  compare(problems, "spills", expect.spills,
          std::ranges::fold_left(spills, std::int64_t{0}, std::plus()));
  compare(problems, "spills_per_map", expect.spills_per_map, spills);
  Counters counters = result.counters;
  for (const AttemptCount& count : result.cluster.value_or(ClusterResult()).counts) {
    counters.named(count.name) = count.value;
  }
  compare_counters(problems, expect, counters);
  if (const double seconds = static_cast<double>(result.duration) / 1e9; expect.seconds) {
    if (result.rates.empty()) {
      problems.emplace_back("seconds can be expected only of a simulation: real times vary");
    } else if (std::llround(seconds) < expect.seconds->front() ||
               std::llround(seconds) > expect.seconds->back()) {
      problems.push_back(fmt::format("seconds: expected {} to {}, got {:.0f}",
                                     expect.seconds->front(), expect.seconds->back(), seconds));
    }
  }
  if (expect.lines || !expect.output.empty()) {
    compare_output(problems, expect, *run);
  }
  if (expect.lines_in_any_order) {
    compare_answers(problems, Answer(*expect.lines_in_any_order), Answer::of(*run));
  }
  if (expect.same_as) {
    compare_answers(problems, answer_of(with_job(scenario, *expect.same_as), control),
                    Answer::of(*run));
  }
  if (expect.rows || expect.regions || !expect.cells.empty()) {
    compare_table(problems, expect, *run);
  }
  // A property that is not honoured would quietly make this a check of some other run.
  // A submission, though, is free to reach the answer without it.
  for (const ScenarioRun::Round& round : run->rounds()) {
    for (const std::string& sentence : round.unhonoured) {
      if (!is_submission && !std::ranges::contains(problems, sentence)) {
        problems.push_back(sentence);
      }
    }
  }
  return problems;
}

CheckResult check_scenario(const fs::path& path, const CheckOptions& options) {
  const Stopwatch clock;
  CheckResult result{.path = path, .submission = options.submission};
  try {
    Scenario scenario = load_scenario(path);
    scenario.trusted = true;  // to ask for a check is to ask for a run
    result.title = scenario.title;
    const bool is_submission = !options.submission.empty();
    if (is_submission) {
      scenario = with_job(scenario, options.submission);
      // With a side file, tasks run in a folder of links, so what one student writes is not kept.
      add_to_list(scenario.settings, property::kFiles, fs::absolute(options.submission).native());
    }
    const Deadline deadline(options.cancel, options.time_limit);
    const RunControl control{.cancel = &deadline.stop};
    std::optional<ScenarioRun> run;
    result.problems = options.examine ? options.examine(control)
                                      : run_and_compare(scenario, control, run, is_submission);
    if (deadline.has_passed) {
      result.problems = {"it ran over the time limit of " + format_duration(options.time_limit)};
    }
    result.verdict =
        result.problems.empty() ? CheckResult::Verdict::kPassed : CheckResult::Verdict::kFailed;
  } catch (const Refusal& refusal) {
    result.verdict = CheckResult::Verdict::kInvalid;
    result.problems = {printable(refusal.what())};
  }
  result.duration = clock.elapsed();
  return result;
}

}  // namespace mrscope
