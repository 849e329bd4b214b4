#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <random>
#include <ranges>
#include <set>
#include <sstream>

#include "core/replay/counters_at.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/narration.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/playhead.hpp"
#include "core/replay/timing.hpp"
#include "core/scenario/rerun.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using enum Counter;
using event::Place;

std::string random_text(std::mt19937& random, std::size_t bytes, unsigned vocabulary) {
  std::string text;
  while (text.size() < bytes) {
    text +=
        random() % 6 == 0 ? "\n" : fmt::format("w{} ", random() % (1 + (random() % vocabulary)));
  }
  return text;
}

/// A run of random text under random settings.
struct RandomRun {
  explicit RandomRun(unsigned seed, std::size_t bytes = 400, unsigned vocabulary = 20)
      : random(seed),
        text(random_text(random, bytes, vocabulary)),
        settings(space.settings("wordcount", text)) {
    settings.mappers = 1 + (random() % 4);
    settings.reducers = bytes > 1000 ? 3 : random() % 4;
    settings.combiner = random() % 2 == 0;
    settings.buffer_bytes = static_cast<std::int64_t>(64 + (bytes / 8) + (random() % (2 * bytes)));
    settings.merge_factor = 2 + (random() % 3);
    settings.reduce_memory_bytes = 50 + (random() % 2000);
    replay.emplace(run(settings).trace_file);
  }

  Lineage follow(const std::string& key) const {
    const Scenario scenario = scenario_of(replay->trace());
    return follow_key(*replay, key, rerun_for_detail(scenario, replay->trace(), never));
  }

  std::mt19937 random;
  Workspace space;
  std::string text;
  Settings settings;
  std::optional<Replay> replay;
  std::atomic<bool> never = false;
};

/// What playing one step adds to the counters that steps move one at a time.
void play(const Replay& replay, const Step& step, Counters& counters) {
  const Trace& trace = replay.trace();
  const auto combine = [&](const auto& event) {
    counters[kCombineInputRecords] += event.combined ? event.records_in : 0;
    counters[kCombineOutputRecords] += event.combined ? event.records : 0;
  };
  switch (step.kind) {
    case StepKind::kLine:
      ++counters[kMapInputRecords];
      break;
    case StepKind::kEmit:
      ++counters[kMapOutputRecords];
      break;
    case StepKind::kSpill:
      combine(trace.of<event::Spill>(step.task)[step.index]);
      break;
    case StepKind::kMerge:
      combine(trace.of<event::MergePass>(step.task)[step.index]);
      break;
    case StepKind::kFetch:
      ++counters[kShuffledMaps];
      counters[kReduceShuffleBytes] += trace.of<event::Fetch>(step.task)[step.index].bytes;
      break;
    case StepKind::kCall:
      ++counters[kReduceInputGroups];
      counters[kReduceInputRecords] += trace.call(step.task.index, step.index).values;
      counters[kReduceOutputRecords] += trace.call(step.task.index, step.index).outputs;
      break;
    default:
      break;
  }
}

TEST_CASE("Seeking to a step gives the state that playing to it does") {
  const RandomRun ran(GENERATE(range(0U, 25U)));
  const Replay& replay = *ran.replay;
  Playhead playhead;
  playhead.load(replay);
  Counters played;
  Counters last;
  std::map<std::pair<TaskId, StepKind>, std::int64_t> done;
  for (std::int64_t number = 0; number < replay.story().size();
       ++number, playhead.step_forward(Stride::kRecord)) {
    REQUIRE(playhead.moment() == Moment{number});
    const Step step = replay.story()[number];
    play(replay, step, played);
    REQUIRE(step.index == done[{step.task, step.kind}]++);
    REQUIRE(replay.done(step.task, step.kind, {number}) == step.index + 1);
    REQUIRE(replay.story().number_of(step.task, step.kind, step.index) == number);

    const Counters sought = counters_at(replay, {number});
    for (const Counter counter : {kMapInputRecords, kMapOutputRecords, kCombineInputRecords,
                                  kCombineOutputRecords, kShuffledMaps, kReduceShuffleBytes,
                                  kReduceInputGroups, kReduceInputRecords, kReduceOutputRecords}) {
      REQUIRE(sought[counter] == played[counter]);
    }
    for (const CounterInfo& info : kCounters) {
      REQUIRE(sought[info.counter] >= last[info.counter]);
    }
    last = sought;
  }
  CHECK(last == event::counters_of(replay.trace().end().counters));
  CHECK(last == counters_at(replay, {.time = replay.trace().end().end_ns}));
}

TEST_CASE("A job has the same story on any number of threads") {
  RandomRun ran(GENERATE(range(0U, 8U)));
  ran.settings.threads = 1;
  ran.settings.output += "-again";
  const Replay again(run(ran.settings).trace_file);
  REQUIRE(again.story().size() == ran.replay->story().size());
  for (std::int64_t step = 1; step < again.story().size(); ++step) {
    REQUIRE(narrate(again, {step}, Words::in("en")).headline ==
            narrate(*ran.replay, {step}, Words::in("en")).headline);
  }
}

TEST_CASE("A stride back undoes a stride forward, and both clocks reach both ends") {
  const RandomRun ran(GENERATE(range(0U, 6U)));
  const Stride stride = GENERATE(Stride::kRecord, Stride::kTask, Stride::kStage);
  Playhead playhead;
  playhead.load(*ran.replay);
  std::vector<std::int64_t> visited;
  for (; !playhead.is_at_end(); playhead.step_forward(stride)) {
    visited.push_back(playhead.moment().step);
  }
  for (const std::int64_t step : visited | std::views::reverse) {
    playhead.step_back(stride);
    REQUIRE(playhead.moment().step == step);
  }
  playhead.use_measured_clock(true);
  while (!playhead.is_at_end()) {
    const Nanos before = *playhead.moment().time;
    playhead.step_forward(stride);
    REQUIRE(*playhead.moment().time > before);
  }
  while (*playhead.moment().time > 0) {
    const Nanos before = *playhead.moment().time;
    playhead.step_back(stride);
    REQUIRE(*playhead.moment().time < before);
  }
}

TEST_CASE("Playing pauses at each step of a key, however fast") {
  const RandomRun ran(3);
  Playhead playhead;
  playhead.load(*ran.replay);
  playhead.stops.steps = ran.follow("w1").steps;
  REQUIRE(playhead.stops.steps.size() > 2);
  for (const std::int64_t step : playhead.stops.steps) {
    playhead.play();
    playhead.advance(1000);
    REQUIRE(playhead.moment().step == step);
    REQUIRE(ran.replay->key_of(ran.replay->story()[step]) == "w1");
  }
}

TEST_CASE("Lineage equals a search of the input, with and without the records in the trace") {
  const bool is_large = GENERATE(false, true);
  const RandomRun ran(GENERATE(range(0U, 3U)) + (is_large ? 0 : 1), is_large ? 1'100'000 : 3000,
                      is_large ? 3000 : 20);
  REQUIRE(ran.replay->job().detailed != is_large);
  for (const std::string key : {"w0", "w7", "w"}) {
    std::set<std::int64_t> lines;
    std::int64_t count = 0;
    std::int64_t number = 0;
    for (const std::string& line : lines_of(ran.text)) {
      ++number;
      std::istringstream words(line);
      for (std::string word; words >> word;) {
        if (word == key) {
          lines.insert(number);
          ++count;
        }
      }
    }

    const Lineage lineage = ran.follow(key);
    std::set<std::int64_t> found_lines;
    std::int64_t emitted = 0;
    for (const Lineage::InTask& map : lineage.maps) {
      for (const event::Line* line : map.lines) {
        found_lines.insert(ran.replay->first_line_number(map.task.index) + line->line);
      }
      for (const event::Record* record : map.records.at(Place::kEmitted)) {
        emitted += static_cast<int>(lineage.reducers.front().task.index == record->partition);
      }
    }
    CHECK((found_lines == lines));
    CHECK(emitted == count);
    REQUIRE(lineage.reducers.size() == (count > 0 ? 1 : 0));
    for (const Lineage::InTask& reducer : lineage.reducers) {
      const std::string line = output_line(*reducer.records.at(Place::kOutput).front());
      CHECK(line == fmt::format("{}\t{}", key, count));
      CHECK(
          ('\n' + parts_of(ran.settings.output)[reducer.task.index]).contains('\n' + line + '\n'));
    }
  }
}

TEST_CASE("A large run's records are not worked out from input that has changed or gone") {
  RandomRun ran(1, 1'100'000, 3000);
  ran.text[ran.text.find("w1 ")] = 'x';
  write_file(ran.settings.inputs.front(), ran.text);
  CHECK_SAYS(refusal_of([&] { ran.follow("w1"); }), "the input has changed");
  fs::remove(ran.settings.inputs.front());
  CHECK_SAYS(refusal_of([&] { ran.follow("w1"); }), "is no longer there");
}

TEST_CASE("The critical path runs from a first task to the last, through the last map") {
  const RandomRun ran(GENERATE(range(0U, 5U)), 3000);
  const auto path = critical_path(*ran.replay);
  CHECK(std::ranges::is_sorted(path, {}, &event::Attempt::start));
  CHECK(ran.replay->lane(path.front()->thread).front() == path.front());
  for (const event::Attempt& attempt : ran.replay->trace().all<event::Attempt>()) {
    CHECK(attempt.end <= path.back()->end);
    CHECK(std::ranges::any_of(path, [&](const auto* on) {
      return on->task.kind == attempt.task.kind && on->end >= attempt.end;
    }));
  }
}

TEST_CASE("why prints each source line once, the arithmetic and the output") {
  const Workspace space;
  space.write("a.txt", "to be\r\nor\r\nbe be\r\n");
  space.write("b.txt", "not\nbe\n");
  run_program(space.path(),
              {"run", "wordcount", "a.txt", "b.txt", "out", "--mappers", "4", "--reducers", "3"});
  fs::remove(space / "a.txt");  // a small trace holds its input
  const Ended ended = run_program(space.path(), {"why", "out/_trace.mrt", "be"});
  CHECK_SAYS(ended.out, "Source lines\n  a.txt:1  to be\n  a.txt:3  be be\n  b.txt:2  be\nMap\n");
  CHECK_SAYS(ended.out, "4100 mod 3 = 2");
  CHECK_SAYS(ended.out, "to part-r-00002\n    be\t4\n");
  CHECK(run_program(space.path(), {"why", "out", "Be"}).status == 1);
}

TEST_CASE("A key of a secondary sort is followed by its group") {
  Workspace space;
  const Replay replay(
      run(space.settings("max-temperature", "1950,oslo,3\n1951,rome,9\n1950,lima,7\n",
                         {{"reducers", "4"}}))
          .trace_file);
  const Lineage lineage = follow_key(replay, "1950", {});
  const auto [way, reason] = summarise(replay, lineage, Words::in("en"));
  CHECK(way == R"("1950": 2 records from 2 lines in 1 map, then reduce("1950", [7, 3]))");
  CHECK_SAYS(reason, "year = 1950, and 1950 mod 4 = 2");
}

}  // namespace
}  // namespace mrscope::test
