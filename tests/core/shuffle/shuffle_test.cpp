// The rules that no golden case reaches, with figures worked out on paper from Hadoop's rules.
#include <fmt/ranges.h>

#include "core/jobs/built_in.hpp"
#include "core/shuffle/ifile.hpp"
#include "core/trace/trace.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using namespace std::string_view_literals;
using Passes = std::vector<std::string>;

/// Each merge of a task, as "reason: its inputs".
Passes passes_of(const RunResult& result, TaskId task) {
  const Trace trace(result.trace_file);
  Passes passes;
  for (const event::MergePass& pass : trace.of<event::MergePass>(task)) {
    passes.push_back(fmt::format("{}: {}", name_of(pass.reason), pass.inputs.size()));
  }
  return passes;
}

/// Each of its maps emits one record, which makes a segment of 10 bytes and a checksum.
RunResult reduce_with_memory(Workspace& space, int maps, Options options) {
  options.emplace_back("mapreduce.reduce.shuffle.input.buffer.percent", "1");
  Settings settings = space.settings("wordcount", "a\n", options);
  settings.inputs.resize(maps, settings.inputs.front());
  const RunResult result = run(settings);
  CHECK(output_of(settings.output) == fmt::format("a\t{}\n", maps));
  return result;
}

TEST_CASE("A segment has Hadoop's bytes, and damage to it is noticed") {
  const Workspace space;
  const Job& job = find_job("wordcount");
  const Settings settings;
  const Partitioner partitioner(job, 1);
  Counters counters;
  Recorder recorder(nullptr, {});
  const std::atomic<bool> stop = false;
  std::atomic<float> progress = 0;
  const TaskScope scope{.job = job,
                        .settings = settings,
                        .partitioner = partitioner,

                        .counters = counters,
                        .recorder = recorder,
                        .stop = stop,
                        .progress = progress};
  Buffer<char> bytes;
  bytes.append("a\0\0\0\1"sv);
  const Record record{bytes.view().substr(0, 1), bytes.view().substr(1)};
  IFileWriter writer(space / "file", scope);
  writer.write({&record, 1});
  const Segment segment = writer.end_segment();
  writer.end_segment();
  std::string written = read_file(writer.file().path());
  CHECK(written == "\x02\x04\x01\x61\0\0\0\x01\xff\xff\xe4\x1c\xd6\x40\xff\xff\xff\xff\x00\x00"sv);

  written[3] = 'b';
  const File damaged = File::open(space.write("damaged", written));
  CHECK_THROWS_WITH(IFileReader(damaged, segment, scope).load(),
                    Catch::Matchers::ContainsSubstring("damaged on disk"));
}

TEST_CASE("Fourteen spills are merged as five and then ten") {
  Workspace space;
  const RunResult result =
      run(space.settings("wordcount", repeated("a\n", 14), {{"buffer", "64"}}));
  CHECK(result.tasks.front().spills == 14);
  CHECK(passes_of(result, TaskId::map(0)) == Passes{"too_many_segments: 5", "map_output: 10"});
  CHECK(result.tasks.front().counters[Counter::kSpilledRecords] == 14 + 5 + 14);
}

TEST_CASE("A reducer merges to disk each time that its memory is two thirds full") {
  Workspace space;
  const RunResult result =
      reduce_with_memory(space, 10, {{"mapreduce.reduce.memory.totalbytes", "60"}});
  CHECK(passes_of(result, TaskId::reduce(0)) ==
        Passes{"memory_full: 4", "memory_full: 4", "memory_at_end: 2"});
  CHECK(result.tasks.back().counters[Counter::kSpilledRecords] == 10);
}

TEST_CASE("Segments too large for memory go to disk, where 2F - 1 of them cause a merge of F") {
  Workspace space;
  const RunResult result = reduce_with_memory(
      space, 6,
      {{"mapreduce.reduce.memory.totalbytes", "39"}, {"mapreduce.task.io.sort.factor", "3"}});
  // The fifth fetch merges three. The sixth makes four files, of which two go before the last
  // merge.
  CHECK(passes_of(result, TaskId::reduce(0)) ==
        Passes{"too_many_segments: 3", "too_many_segments: 2"});
  CHECK(result.tasks.back().counters[Counter::kSpilledRecords] == 3 + 2 + 6);
}

TEST_CASE("Counts stay right when the key table gives up or is full") {
  // No key comes twice in the first 150,000 of the one text. The other has too many keys to hold.
  for (const auto& [keys, copies] : {std::pair(150'000, 1), std::pair(720'000, 2)}) {
    std::string text;
    std::string expected;
    for (int key = 0; key < keys; ++key) {
      text += repeated(fmt::format("{:06}\n", keys - 1 - key), copies);
      expected += fmt::format("{:06}\t{}\n", key, copies + (key % (keys - 1) == 0 ? 1 : 0));
    }
    Workspace space;
    const Settings settings = space.settings(
        "wordcount", fmt::format("{}000000 {}\n", text, keys - 1), {{"combiner", "true"}});
    CHECK(run(settings).counters[Counter::kCombineOutputRecords] == keys);
    CHECK((output_of(settings.output) == expected));
  }
}

TEST_CASE("A spill that takes more memory here than in Hadoop is still one spill") {
  constexpr int kYears = 450'000;
  std::string text = "0,b,-1\n";  // another value, so that all later ones are stored
  std::array<std::string, 2> expected;
  for (int year = 0; year < kYears; ++year) {
    // Equal readings, of which the first must stay first wherever the buffer overflows.
    text += fmt::format("{},a,1\n", year);
    expected.at(year % 2) += fmt::format("{}\ta\t1\n", year);
  }
  for (int year = 0; year < kYears; year += 3) {
    text += fmt::format("{},a,1.0\n", year);
  }
  Workspace space;
  const Settings settings =
      space.settings("max-temperature", text, {{"buffer", "32MB"}, {"reducers", "2"}});
  const RunResult result = run(settings);
  CHECK(result.tasks.front().spills == 1);
  CHECK(result.tasks.front().counters[Counter::kSpilledRecords] == 600'001);
  CHECK(std::ranges::equal(parts_of(settings.output), expected));
}

TEST_CASE("Total sort gives each reducer a fair share of the lines") {
  std::string text;
  for (int line = 0; line < 200'000; ++line) {
    text += fmt::format("{:09}\n", line);
  }
  Workspace space;
  const Settings settings =
      space.settings("total-sort", text, {{"reducers", "4"}, {"mappers", "3"}});
  run(settings);
  CHECK((output_of(settings.output) == text));
  for (const std::string& part : parts_of(settings.output)) {
    CHECK(part.size() > text.size() / 5);
  }
}

}  // namespace
}  // namespace mrscope::test
