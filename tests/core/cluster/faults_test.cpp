// Faults on real threads: the job must come out as if there had been none.
#include <random>

#include "core/replay/narration.hpp"
#include "core/scenario/scenario_run.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using event::Cause, event::Killer, event::Outcome, event::What;

std::string words(int count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::string text;
  for (int word = 0; word < count; ++word) {
    text += fmt::format("w{}{}", random() % 40, word % 5 == 4 ? '\n' : ' ');
  }
  return text;
}

/// A word count of four maps and two reducers, which is checked against the same with no cluster.
struct Broken {
  explicit Broken(Options faults) {
    const Options shape{{"mappers", "4"}, {"reducers", "2"}, {"buffer", "512B"}};
    const Settings calm = space.settings("wordcount", words(400), shape);
    const RunResult expected = run(calm);
    faults.append_range(shape);
    const Settings settings = space.settings("wordcount", words(400), faults);
    result = run(settings);
    replay.emplace(result.trace_file);
    if (result.succeeded()) {
      CHECK(parts_of(settings.output) == parts_of(calm.output));
      CHECK(result.counters == expected.counters);
      CHECK(names_in(settings.output) == names_in(calm.output));
    } else {
      CHECK(names_in(settings.output) == std::vector<std::string>{"_trace.mrt"});
    }
  }

  /// By number.
  std::vector<event::Attempt> attempts(TaskId task) const {
    std::vector all(std::from_range, replay->trace().of<event::Attempt>(task));
    std::ranges::sort(all, {}, &event::Attempt::attempt);
    return all;
  }
  std::int64_t count(What what) const {
    return std::ranges::count(replay->trace().all<event::Incident>(), what, &event::Incident::what);
  }

  Workspace space;
  RunResult result;
  std::optional<Replay> replay;
};

std::vector<std::string> told(const Replay& replay, std::string_view language = "en") {
  std::vector<std::string> story;
  for (std::int64_t step = 0; step < replay.story().size(); ++step) {
    story.push_back(narrate(replay, {step}, Words::in(language)).headline);
  }
  return story;
}

TEST_CASE("A failed attempt has done half its work, and is tried again on another node") {
  const Broken job({{"fail", "map:2, reduce:1x3"}});
  REQUIRE(job.result.succeeded());
  const auto maps = job.attempts(TaskId::map(2));
  REQUIRE(maps.size() == 2);
  CHECK(maps[0].outcome == Outcome::kFailed);
  CHECK(maps[1].cause == Cause::kRetry);
  CHECK(maps[1].node != maps[0].node);
  const Trace& trace = job.replay->trace();
  CHECK(!trace.of<event::Spill>(maps[0]).empty());
  CHECK(trace.of<event::Spill>(maps[0]).size() < trace.of<event::Spill>(maps[1]).size());
  CHECK(job.attempts(TaskId::reduce(1)).size() == 4);
  CHECK(trace.all<event::Fetch>().size() == 8);
  CHECK(trace.abandoned<event::Fetch>().size() == 12);
}

TEST_CASE("The fourth failure of a task fails the job, and says so") {
  const Broken job({{"fail", "map:1x4"}});
  CHECK(job.result.outcome == Outcome::kFailed);
  CHECK_SAYS(job.result.error, "map 1 failed 4 times");
  CHECK_SAYS(job.result.error, "mapreduce.map.maxattempts");
  CHECK(Broken({{"fail", "map:1x5"}}).result.notes.empty());
  CHECK(Broken({{"fail", "map:1x4"}, {"mapreduce.map.maxattempts", "5"}}).result.succeeded());
  CHECK(Broken({{"kill", "map:1x5"}}).result.succeeded());
}

TEST_CASE("A dead node's map output is gone: fetches fail, and the map runs again elsewhere") {
  const Broken job({{"kill", "3@shuffle"}});
  REQUIRE(job.result.succeeded());
  CHECK(job.count(What::kFetchFailed) > 0);
  const auto attempts = job.replay->trace().all<event::Attempt>();
  const auto lost = std::ranges::find(attempts, Killer::kOutputLost, &event::Attempt::killed_by);
  REQUIRE(lost != attempts.end());
  CHECK(lost->node == 3);
  CHECK(job.attempts(lost->task).back().cause == Cause::kRerun);
  CHECK(job.attempts(lost->task).back().node != 3);
}

TEST_CASE("A job fails clearly when a block or the whole cluster is gone") {
  CHECK_SAYS(Broken({{"kill", "0-3@map"}}).result.error, "every node is dead");
  CHECK_SAYS(Broken({{"kill", "0-2@split"}, {"dfs.replication", "1"}}).result.error,
             "its block is lost");
}

TEST_CASE("A backup races a straggler, and only one of them commits") {
  const Broken raced({{"slow", "map:0:8"}});
  const auto rivals = raced.attempts(TaskId::map(0));
  REQUIRE(rivals.size() == 2);
  CHECK(rivals[0].killed_by == Killer::kRival);
  CHECK(rivals[1].cause == Cause::kBackup);
  CHECK(rivals[1].outcome == Outcome::kSucceeded);

  const Broken alone({{"slow", "map:0:8"}, {"backups", "false"}});
  CHECK(alone.attempts(TaskId::map(0)).size() == 1);
  CHECK(alone.replay->trace().all<event::Heartbeat>().size() >
        2 * raced.replay->trace().all<event::Heartbeat>().size());
}

TEST_CASE("From slow-start on, reducers fetch while a map runs, and call reduce() only after it") {
  const Options straggler{{"slow", "map:0:4"}, {"backups", "false"}};
  const Broken early(straggler);
  const Trace& trace = early.replay->trace();
  const Nanos last_map = trace.last<event::Attempt>(TaskId::map(0))->end;
  CHECK(trace.of<event::Fetch>(TaskId::reduce(0))[1].end < last_map);
  CHECK(trace.call(0, 0).start > last_map);

  Options waiting = straggler;
  waiting.emplace_back("mapreduce.job.reduce.slowstart.completedmaps", "1");
  const Broken late(waiting);
  CHECK(late.attempts(TaskId::reduce(0))[0].start > late.attempts(TaskId::map(0))[0].end);
}

TEST_CASE("A seed tells the same story at any number of threads") {
  for (const char* seed : {"1", "2", "3", "4"}) {
    const Broken one({{"chaos", seed}, {"threads", "1"}});
    const Broken four({{"chaos", seed}, {"threads", "4"}});
    CHECK(told(*one.replay) == told(*four.replay));
    CHECK(told(*one.replay, "zh").size() == told(*one.replay).size());
  }
}

TEST_CASE("A fault that is added at a heartbeat changes nothing before it") {
  const Broken before({{"chaos", "5"}});
  const Broken after({{"chaos", "5"}, {"restart", "0-3@7"}});
  const auto past = [](const Replay& replay) {
    std::vector<std::string> lines;
    for (const Happening& happening : replay.happenings()) {
      if (replay.heartbeat_at(happening.time) < 7) {
        lines.push_back(narrate(replay, {replay.step_of(happening)}, Words::in("en")).headline);
        // Whether a task will have a second attempt is a part of the future.
        if (const std::size_t at = lines.back().find(" (attempt"); at != std::string::npos) {
          lines.back().erase(at, lines.back().find(')', at) + 1 - at);
        }
      }
    }
    return lines;
  };
  CHECK(past(*before.replay).size() > 4);
  CHECK(past(*before.replay) == past(*after.replay));
  CHECK(told(*before.replay) != told(*after.replay));
}

TEST_CASE("Faults that make no sense are refused, and leave nothing behind") {
  Workspace space;
  const auto refusal = [&](const Options& options) {
    return refusal_of([&] { run(space.settings("wordcount", "a b\n", options)); });
  };
  CHECK_SAYS(refusal({{"fail", "map2"}}), "such as map:2");
  CHECK_SAYS(refusal({{"kill", "1"}}), "such as 1@shuffle");
  CHECK_SAYS(refusal({{"slow", "1:0.5"}}), "factor from 1 to 100");
  CHECK_SAYS(refusal({{"fail", "map:1"}}), "there is no map 1");
  CHECK_SAYS(refusal({{"kill", "2@map"}, {"nodes", "2"}}), "there is no node 2");
  CHECK_SAYS(refusal({{"kill", "0@reduce"}, {"reducers", "0"}}), "no such stage");
  CHECK_SAYS(refusal({{"nodes", "200"}}), "mrscope simulate");
  CHECK(std::ranges::none_of(list_folder(space.path()),
                             [](const fs::path& entry) { return fs::is_directory(entry); }));
}

TEST_CASE("The command takes a fault several times, and lists the attempts that did not count") {
  const Workspace space;
  space.write("in.txt", words(100));
  const Ended ended =
      run_program(space.path(), {"run", "wordcount", "in.txt", "out", "--mappers", "3", "--fail",
                                 "map:2", "--fail", "map:2", "--kill", "1@99"});
  CHECK(ended.status == 0);
  CHECK_SAYS(ended.out, "Failed map tasks=2");
  CHECK_SAYS(ended.out, "map 2, attempt 1 on node");
  CHECK_SAYS(ended.err, "--kill 1@99 never struck");
}

TEST_CASE("A script that fails once is tried again, on a cluster or when attempts are allowed") {
  Workspace space;
  const fs::path flaky = space.write("flaky.sh", R"(case $mapreduce_task_attempt_id in
*_0) exit 3 ;;
*) cat ;;
esac)");
  const auto outcome = [&](Options options) {
    options.emplace_back("stream.map.streamprocessor", "sh " + flaky.native());
    return ScenarioRun({.settings = space.settings("stream", "a\n", options), .trusted = true})
        .result()
        .outcome;
  };
  CHECK(outcome({}) == Outcome::kFailed);
  CHECK(outcome({{"nodes", "2"}}) == Outcome::kSucceeded);
  CHECK(outcome({{"mapreduce.map.maxattempts", "2"}}) == Outcome::kSucceeded);
}

constexpr std::string_view kPythonJob = R"(def map(offset, line):
    for word in line.split():
        yield word, offset
def reduce(word, offsets):
    yield word, " ".join(str(offset) for offset in offsets)
)";

/// The output, in order, and the names of all files that the run left.
std::vector<std::string> result_of(const ScenarioRun& run) {
  std::vector<std::string> lines;
  run.each_output_line([&](std::string_view line) { lines.emplace_back(line); });
  for (const fs::path& file : fs::recursive_directory_iterator(run.settings().output)) {
    lines.push_back(file.lexically_relative(run.settings().output));
  }
  std::ranges::sort(
      lines.begin() + std::ssize(lines) -
          std::ranges::distance(fs::recursive_directory_iterator(run.settings().output)),
      lines.end());
  return lines;
}

void check_schedule(unsigned seed) {
  constexpr auto kJobs =
      std::to_array({"wordcount", "wordcount-regex", "total-sort", "movie-load", "movie-bulkload",
                     "wordcount-table", "job.py", "movie-keys"});
  std::mt19937 random(seed);
  const auto from = [&](unsigned least, unsigned most) {
    return std::to_string(least + (random() % (most - least + 1)));
  };
  Workspace space;
  std::string job = kJobs[seed % kJobs.size()];
  const bool is_table = job.contains("load") || job.contains("table");
  const std::string text =
      job.starts_with("movie") ? ratings(60) + "no rating\n" : words(300, seed);
  Options options{{"mappers", from(1, 9)},
                  {job == "movie-bulkload" ? "regions" : "reducers", from(is_table ? 1 : 0, 4)},
                  {"buffer", from(200, 4000)},
                  {"mapreduce.task.io.sort.factor", from(2, 4)},
                  {"mapreduce.reduce.memory.totalbytes", from(300, 9000)}};
  job = job == "job.py" ? space.write(job, kPythonJob).string() : job;
  const ScenarioRun calm({.settings = space.settings(job, text, options), .trusted = true});
  options.append_range(
      Options{{"chaos", std::to_string(seed)},
              {"nodes", from(1, 6)},
              {"slots", from(1, 3)},
              {"mapreduce.job.reduce.slowstart.completedmaps", "0." + from(0, 9)}});
  const ScenarioRun broken({.settings = space.settings(job, text, options), .trusted = true});

  INFO("seed " << seed << ": " << broken.result().error);
  REQUIRE(broken.result().succeeded());
  CHECK(result_of(broken) == result_of(calm));
  CHECK(broken.result().counters == calm.result().counters);
  const Replay replay(broken.result().trace_file);
  const auto attempts = replay.trace().all<event::Attempt>();
  CHECK(attempts.size() > replay.tasks().size());
  CHECK(std::ranges::count(attempts, Outcome::kSucceeded, &event::Attempt::outcome) ==
        std::ssize(replay.tasks()));
  for (const Happening& happening : replay.happenings()) {
    REQUIRE(!narrate(replay, {replay.step_of(happening)}, Words::in("zh")).explanation.empty());
  }
}

TEST_CASE("Under chaos, text, table and Python jobs give what they give without it") {
  for (unsigned seed = 0; seed < 48; ++seed) {
    check_schedule(seed);
  }
}

TEST_CASE("The same holds for 1200 fault schedules", "[.thorough]") {
  for (unsigned seed = 0; seed < 1200; ++seed) {
    check_schedule(seed);
  }
}

}  // namespace
}  // namespace mrscope::test
