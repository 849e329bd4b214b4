#include "core/trace/trace.hpp"

#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "core/trace/export.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Json = nlohmann::json;
using event::Place;

const Options kSmallJob = {
    {"mappers", "2"}, {"reducers", "3"}, {"buffer", "160"}, {"combiner", "true"}};
const std::string kSmallText = "to be or\nnot to be\n=1+1 \"a,b\" \\ \x01 中\n";
const Options kLargeJob = {{"mappers", "3"}, {"reducers", "2"}, {"buffer", "300KB"}};

/// Too large for a detailed trace, and with more keys than one block of calls holds.
std::string large_text() {
  std::string text;
  for (int line = 0; line < 40'000; ++line) {
    text += fmt::format("a_word_of_number_{:05} filling\n", line % 10'000);
  }
  return text;
}

std::string exported(const Trace& trace, void (*format)(const Trace&, const TextSink&)) {
  std::string all;
  format(trace, [&](std::string_view piece) { all += piece; });
  return all;
}

std::int64_t records_at(const Trace& trace, Place place) {
  std::int64_t records = 0;
  for (const event::Record& record : trace.all<event::Record>()) {
    records += record.place == place ? record.copies : 0;
  }
  return records;
}

/// Each call must be a line of its reducer's part file, and lie in time within that reducer.
void check_calls(const Trace& trace, const fs::path& out) {
  for (std::int64_t reducer = 0; const std::string& part : parts_of(out)) {
    const auto* const attempt = trace.last<event::Attempt>(TaskId::reduce(reducer));
    std::string calls;
    std::vector<Nanos> times{attempt->start};
    for (std::int64_t index = 0; index < trace.call_count(reducer); ++index) {
      const event::ReduceCall& call = trace.call(reducer, index);
      calls += fmt::format("{}\t{}\n", call.key, call.values);
      times.insert(times.end(), {call.start, call.end});
    }
    times.push_back(attempt->end);
    CHECK((calls == part));
    CHECK(std::ranges::is_sorted(times));
    CHECK(trace.calls_ended_by(reducer, attempt->start) == 0);
    CHECK(trace.calls_ended_by(reducer, attempt->end) == trace.call_count(reducer));
    ++reducer;
  }
}

TEST_CASE("A trace holds every split, spill, fetch and reduce call, at any size of input") {
  for (const bool is_small : {true, false}) {
    Workspace space;
    Settings settings = is_small ? space.settings("wordcount", kSmallText, kSmallJob)
                                 : space.settings("wordcount", large_text(), kLargeJob);
    settings.combiner = false;
    const RunResult result = run(settings);
    const Trace trace(settings.output);
    std::map<std::string, std::int64_t> events;
    for (const std::string& line : lines_of(exported(trace, export_jsonl))) {
      ++events[Json::parse(line).at("type")];
    }
    const Json report = Json::parse(report_json(result));
    const std::vector<std::int64_t> spills = report.at("spills_per_map");
    CHECK(events["split"] == std::ssize(report.at("splits")));
    CHECK(events["spill"] == std::ranges::fold_left(spills, 0, std::plus()));
    CHECK(events["spill"] > events["split"]);
    CHECK(events["fetch"] == result.counters[Counter::kShuffledMaps]);
    CHECK(events["reduce_call"] == result.counters[Counter::kReduceInputGroups]);
    CHECK(events["attempt"] == 5);
    CHECK(event::counters_of(trace.end().counters) == result.counters);
    CHECK(trace.settings().changes() == settings.changes());
    check_calls(trace, settings.output);

    CHECK(trace.job().detailed == is_small);
    CHECK(trace.all<event::Input>().front().text == (is_small ? kSmallText : ""));
    CHECK(events["line"] == (is_small ? 3 : 0));
    for (const Place place : {Place::kEmitted, Place::kSpilled, Place::kReduceInput}) {
      CHECK(records_at(trace, place) == (is_small ? 11 : 0));
    }
  }
}

TEST_CASE("The exports parse, and keys in them stay text") {
  Workspace space;
  const Trace trace(run(space.settings("wordcount", kSmallText, kSmallJob)).trace_file);
  const Json chrome = Json::parse(exported(trace, export_chrome));
  std::vector<std::string> keys;
  for (const Json& slice : chrome.at("traceEvents")) {
    if (slice.value("cat", "") == "reduce_call") {
      CHECK(slice.at("dur").get<double>() >= 0);
      keys.push_back(slice.at("args").at("key"));
    }
  }
  std::ranges::sort(keys);
  CHECK(keys ==
        std::vector<std::string>{"\x01", "\"a,b\"", "=1+1", "\\", "be", "not", "or", "to", "中"});

  const std::string csv = exported(trace, export_csv);
  CHECK(csv.starts_with("type,kind,task,start_ns,end_ns,call,key,values,"));
  CHECK_SAYS(csv, R"(,"""a,b""",)");
  CHECK_SAYS(csv, R"(,"'=1+1",)");
  std::vector<int> commas{0};
  for (bool in_quotes = false; const char byte : csv) {
    in_quotes = in_quotes != (byte == '"');
    commas.back() += byte == ',' && !in_quotes ? 1 : 0;
    if (byte == '\n' && !in_quotes) {
      commas.push_back(0);
    }
  }
  CHECK(std::ranges::count(commas, commas.front()) ==
        1 + std::ssize(lines_of(exported(trace, export_jsonl))));
  CHECK(printable("a\x1b[2J\u00a0\t\xff") == "a<U+001B>[2J<U+00A0>\\t\\xFF");
}

TEST_CASE("A trace that is cut off, damaged, foreign or too new is told apart, at every byte") {
  Workspace space;
  const std::string good = read_file(run(space.settings("wordcount", "a b\n")).trace_file);
  const auto problem = [&](std::string_view bytes) {
    fs::remove(space / "trace");
    return refusal_of([&] { const Trace trace(space.write("trace", bytes)); });
  };
  constexpr std::size_t kMagic = 8;
  constexpr std::size_t kHeader = 12;
  for (std::size_t at = 1; at < good.size(); ++at) {
    CAPTURE(at);
    CHECK_SAYS(problem(good.substr(0, at)), "is cut off");
    std::string changed = good;
    changed[at] ^= 0x10;
    CHECK_SAYS(problem(changed), at < kMagic    ? "not an mrscope trace"
                                 : at < kHeader ? "too new"
                                                : "is damaged");
  }
  CHECK_SAYS(problem(good + "x"), "is damaged");
  CHECK_SAYS(problem(""), "it is empty");
  CHECK_SAYS(problem("to be or not to be"), "not an mrscope trace");
}

TEST_CASE("A trace of format version 1 still opens") {
  const Trace trace(MRSCOPE_SOURCE_DIR "/tests/core/trace/eleven-lines-v1.mrt");
  CHECK(trace.job().name == "wordcount");
  CHECK(trace.all<event::Line>().size() == 11);
  CHECK(trace.all<event::Fetch>().size() == 2);
  REQUIRE(trace.call_count(0) == 6);
  CHECK(trace.call(0, 4).key == "c");
  CHECK(trace.call(0, 4).values == 4);
}

TEST_CASE("Running again with a focus gives the detail that a large trace lacks") {
  Workspace space;
  const std::string key = "a_word_of_number_00042";
  const Trace of_key(
      run(space.settings("wordcount", large_text(), kLargeJob), {.focus = Focus{.key = key}})
          .trace_file);
  CHECK(std::ranges::all_of(of_key.all<event::Record>(),
                            [&](const auto& record) { return record.key == key; }));
  for (const Place place :
       {Place::kEmitted, Place::kSpilled, Place::kMerged, Place::kReduceInput}) {
    CHECK(records_at(of_key, place) == 4);
  }
  CHECK(records_at(of_key, Place::kOutput) == 1);
  std::vector<std::int64_t> lines;
  for (const event::Line& line : of_key.all<event::Line>()) {
    lines.push_back(line.offset / 31);
  }
  CHECK(lines == std::vector<std::int64_t>{42, 10'042, 20'042, 30'042});

  const TaskId task = TaskId::map(1);
  const Trace of_task(
      run(space.settings("wordcount", large_text(), kLargeJob), {.focus = Focus{.task = task}})
          .trace_file);
  CHECK(of_task.all<event::Attempt>().size() == 1);
  CHECK(of_task.of<event::Line>(task).size() == 200);
  CHECK(records_at(of_task, Place::kEmitted) == 400);
  CHECK(of_task.last<event::Read>(task)->checksum == of_key.last<event::Read>(task)->checksum);
}

}  // namespace
}  // namespace mrscope::test
