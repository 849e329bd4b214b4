// Lesson files, their formulas and places, and what `check` makes of them.
#include <catch2/generators/catch_generators.hpp>
#include <ranges>
#include <set>

#include "core/lesson/check_lesson.hpp"
#include "core/lesson/course.hpp"
#include "core/lesson/place.hpp"
#include "core/lesson/telling.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Verdict = CheckResult::Verdict;

// Of 17 bytes, so the splits meet at byte 9, inside the second line. With Hadoop's hash, "a" is 128
// and "b" is 129.
const std::string kJob = R"(job = "wordcount"
text = "a b a\nb a a c\nd a"
mappers = 2
reducers = 2
)";

struct Played {
  explicit Played(const std::string& scenario = kJob)
      : run(parse_scenario(scenario, "lesson.toml")), replay(run.result().trace_file) {}

  ScenarioRun run;
  Replay replay;
  Evidence evidence{replay, {}};
};

CheckResult checked(const std::string& lesson) {
  const Workspace space;
  return check_lesson_or_scenario(space.write("lesson.toml", lesson));
}

TEST_CASE("A lesson's formulas read their figures from the run") {
  const Played played;
  for (const auto& [formula, expected] : Options{
           {"maps + 2 * reducers", "6"},
           {"(1 + 2) * -3 % 5", "-4"},
           {"10 - 3 - 2", "5"},
           {"MAP_OUTPUT_RECORDS / 7", "1.29"},
           {"round(7 / 2)", "4"},
           {"heaviest_key", "a"},
           {"emitted('a')", "5"},
           {"hash('b')", "129"},
           {"reducer_of(heaviest_key)", "0"},
           {"output('b') == 2", "1"},
           {"value_list('b')", "[1, 1]"},
           {"line(cut_line)", "b a a c"},
           {"offset(3)", "14"},
           {"split_end(0)", "9"},
           {"end_byte(0) == first_byte(1)", "1"},
           {"load(0)", "6"},
           {"calls(1)", "2"},
           {"output_key(2)", "c"},
           {"drops", "1"},
           {"spilled_by_maps + spilled_by_reducers == SPILLED_RECORDS", "1"},
           {"maps >= 2 and maps <= 1 or maps != 2", "0"},
           {"maps < 3 or calls(99) > 0", "1"},
       }) {
    INFO(formula);
    CHECK(text_of(Formula(formula, {}).value(played.evidence)) == expected);
  }
  for (const char* missing : {"calls(2)", "reducer_of('z')", "line(0)", "1 / 0", "line(1) + 1",
                              "SPILED_RECORDS", "regions", "lines(-1)"}) {
    INFO(missing);
    CHECK_THROWS_AS(Formula(missing, {}).value(played.evidence), Absent);
  }
}

TEST_CASE("A lesson's blanks take nouns and sizes, and leave a user's text as it is") {
  const Played played("job = 'wordcount'\ntext = \"{maps}`%s\\u0007\"");
  const auto filled = [&](std::string_view text) {
    return Template(text, {}).fill(played.evidence);
  };
  CHECK(plain(filled("{maps:map}, {2:map}, {2:pass/passes}, {2048:size}, {123456}, {{x}}")) ==
        "1 map, 2 maps, 2 passes, 2 KiB, 123,456, {x}");
  CHECK(filled("`f()` got {heaviest_key}") ==
        Prose{{"f()", Span::Style::kCode}, {" got "}, {"{maps}`%s<U+0007>", Span::Style::kFigure}});
  CHECK(joined_lines("one\r\n  two\n\n第一，\n第二\n") == "one two 第一，第二");
}

TEST_CASE("A lesson's place is found by its meaning, whatever its step's number") {
  const std::string buffer = GENERATE("64B", "1MB");
  const Played played(kJob + "buffer = '" + buffer + "'");
  const Story& story = played.replay.story();
  const auto step = [&](std::string_view place) { return story[find_place(played.replay, place)]; };
  CHECK(step("the start").kind == StepKind::kStart);
  CHECK(step("end").kind == StepKind::kEnd);
  CHECK(step("the first spill of map 1").is(StepKind::kSpill, TaskId::map(1)));
  CHECK(step("the last spill of map 0").index == story.count(TaskId::map(0), StepKind::kSpill) - 1);
  CHECK(step("the third line").is(StepKind::kLine, TaskId::map(1)));
  CHECK(step("the end of shuffle") ==
        Step{StepKind::kFetch, Stage::kShuffle, TaskId::reduce(1), 1});
  CHECK(step("the start of reduce") == step("the end of shuffle"));
  CHECK(step("the end of reducer 0") == step("the call of key c"));
  CHECK(step("the second emit of key b").index == 3);
  CHECK_THROWS_AS(step("the fourth line"), Absent);
  CHECK_THROWS_AS(step("the first spill of map 2"), Absent);
  CHECK_THROWS_AS(step("the first flush"), Absent);
  CHECK_THROWS_AS(step("step 12"), Refusal);
}

TEST_CASE("A lesson finds what happened on a cluster, and how far the job was then") {
  const Played played(kJob + "nodes = 3\nfail = 'map:1x2'");
  const auto value = [&](const char* formula) {
    return Formula(formula, {}).number(played.evidence);
  };
  CHECK(value("NUM_FAILED_MAPS") == 2);
  CHECK(value("task('the second failure')") == 1);
  CHECK(value("percent('the last retry of map 1')") == 0);
  CHECK(value("time('the last retry') > time('the first retry')") == 1);
  CHECK(value("maps_done('the first finish of a map')") == 1);
  CHECK(value("map_percent('the last finish of a map')") == 100);
  CHECK(value("calls_by('the last finish of a map')") == 0);
  CHECK(value("calls_by('the end')") == 4);
  CHECK(value("reduce_percent('the end')") == 100);
  CHECK_THROWS_AS(value("time('the third failure')"), Absent);
  CHECK_THROWS_AS(value("time('the first failure of a reducer')"), Absent);
  CHECK_THROWS_AS(Formula("time('the end')", {}).value(Played().evidence), Absent);
}

TEST_CASE("check fails a lesson that says what its run does not show") {
  const auto [stop, words] = GENERATE(table<std::string, std::string>({
      {"claims = ['maps > 2']",
       "stop 1 (line 5): the claim does not hold: maps > 2, which is 2 > 2"},
      {"at = 'the second spill of map 0'", "no such step as \"the second spill of map 0\""},
      {"key = 'z'", "no records of the key \"z\""},
      {"task = 'reducer 2'", "no reducer 2"},
      {"ask.en = 'x'\nask.zh = '{calls(7)}'\nnumber = 1", "no reducer 7"},
      {"ask = 'x'\nreducer = 'maps'", "there is no reducer 2 to click"},
      {"ask = 'x'\nchoices = ['a', {en = 'b', right = 'maps == 1'}]",
       "one choice must be right, but 0"},
      {"ask = 'x'\nchoices = [{en = 'a', right = true}, {en = 'b', right = true}]", "but 2 are"},
      {"[[stop]]\ntry = 'x'\ngoal = 'maps == 2'\nsolution = {reducers = 1}", "met before"},
      {"[[stop]]\ntry = 'x'\ngoal = 'maps == 3'\nsolution = {mappers = 4}",
       "does not reach the goal"},
      {"[variant.one]\nreducers = 1\nexpect = {reducers = 2}",
       "the run one: reducers: expected 2, got 1"},
  }));
  CHECK(checked(kJob + "[[stop]]\nsay = 'x'\n").verdict == Verdict::kPassed);
  const CheckResult result = checked(kJob + "[[stop]]\nsay = 'x'\n" + stop);
  REQUIRE(result.verdict == Verdict::kFailed);
  CHECK_SAYS(result.problems.front(), words);
}

TEST_CASE("A mistake in a lesson's file is refused with its line and what to do") {
  const auto [rest, words] = GENERATE(table<std::string, std::string>({
      {"[stop]\nsay = 'x'", ":5: start each stop with the line [[stop]]"},
      {"[[stops]]\nsay = 'x'", R"(:5: unknown key "stops". Did you mean "stop"?)"},
      {"[[stop]]\nsays = 'x'", R"(:6: unknown key "says". Did you mean "say"?)"},
      {"[[stop]]\nview = 'flow'", ":5: a stop needs its text"},
      {"[[stop]]\nsay.en = 'x'\nsay.cn = 'y'", R"(:7: unknown key "cn")"},
      {"[[stop]]\nsay = '{spils}'",
       ":6: in the formula \"spils\": there is no fact spils. Did you mean spills"},
      {"[[stop]]\nsay = '{maps'", "has no }"},
      {"[[stop]]\nsay = '{emitted(‘a’)}'", "straight quotes"},
      {"[[stop]]\nsay = '{calls}'", "calls needs an argument, as in calls(reducer)"},
      {"[[stop]]\nsay = 'x'\nclaims = [\n'maps == 2',\n'maps = 2']",
       ":9: in the formula \"maps = 2\": expected =="},
      {"[[stop]]\nsay = '{big.maps}'", "there is no run big"},
      {"[[stop]]\nsay = 'x'\nrun = 'big'", ":7: there is no run \"big\". The runs are main"},
      {"[[stop]]\nsay = 'x'\nat = 'later'", ":5: \"later\" is no place"},
      {"[[stop]]\nsay = 'x'\nat = 'the end of sort'", "The stages are split, map"},
      {"[[stop]]\nsay = 'x'\nview = 'flwo'", ":7: there is no view"},
      {"[[stop]]\nsay = 'x'\nlight = 'ruler'", "the view flow has no \"ruler\" to light"},
      {"[[stop]]\nsay = 'x'\nask = 'y'", "needs one of choices, number and reducer"},
      {"[[stop]]\nsay = 'x'\nnumber = 1", ":7: number has no place in a stop with no ask"},
      {"[[stop]]\ntry = 'x'\ngoal = 'true'", "a goal needs a solution"},
      {"[[stop]]\nsay = 'x'\n[variant.a]\nreducer = 1", R"(:8: unknown key "reducer")"},
      {"[[stop]]\nsay = 'x'\n[variant.a]\nout = 'o'", ":8: out has no place in a lesson"},
      {"[let]\ncombiner = true\n[[stop]]\nsay = 'x'", ":6: combiner is a fact or a setting"},
      {"[[stop]]\nsay = '{" + repeated("(", 600) + "}'", "limit of 500 letters"},
  }));
  const CheckResult result = checked(kJob + rest);
  REQUIRE(result.verdict == Verdict::kInvalid);
  CHECK_SAYS(result.problems.front(), words);
}

TEST_CASE("A lesson's names cannot multiply without end") {
  std::string lesson = kJob + "[[stop]]\nsay = '{n40}'\n[let]\nn0 = 'maps'\n";
  for (int level = 1; level <= 40; ++level) {
    lesson += fmt::format("n{} = 'n{} + n{}'\n", level, level - 1, level - 1);
  }
  CHECK_SAYS(checked(lesson).problems.at(0), "limit of 2000 terms");
}

TEST_CASE("A student's change reaches the lesson's variants that were alike in that") {
  const Workspace space;
  Lesson lesson = *load_lesson(space.write("a.toml", kJob + R"([[stop]]
say = "x"
[variant.five]
reducers = 5
[variant.other]
text = "other"
combiner = true)"));
  std::vector<Scenario> setups;
  for (const Scenario* setup : lesson.scenarios()) {
    setups.push_back(*setup);
  }
  CHECK(std::ranges::equal(carry_change(setups, 0, setups[0]), setups, is_same_setup));
  Scenario changed = setups[0];
  changed.settings.reducers = 3;
  changed.settings.mappers = 0;
  changed.texts[0].text = "new";
  const std::vector<Scenario> after = carry_change(setups, 0, changed);
  CHECK(after[1].settings.reducers == 5);
  CHECK(after[1].settings.mappers == 0);
  CHECK(after[1].texts[0].text == "new");
  CHECK(after[2].settings.reducers == 3);
  CHECK(after[2].settings.combiner == true);
  CHECK(after[2].texts[0].text == "other");
}

TEST_CASE("Every lesson of the course asks, ends with a trial, and says the same in Chinese") {
  const auto check_both = [](const Lesson::Text& text) {
    REQUIRE(text.texts.size() == 2);
    CHECK(std::set(std::from_range, text.in("en").formulas()) ==
          std::set(std::from_range, text.in("zh").formulas()));
  };
  REQUIRE(course().size() == 21);
  for (std::int64_t number = 1; const CourseEntry& entry : course()) {
    INFO(entry.name);
    const Lesson lesson = load_from_course(entry);
    CHECK(entry.number == number++);
    CHECK(lesson.title.texts.size() + lesson.about.texts.size() == 4);
    CHECK(lesson.stops.back().goal);
    CHECK(std::ranges::count_if(lesson.stops,
                                [](const auto& stop) { return stop.question.has_value(); }) >= 2);
    for (const Lesson::Stop& stop : lesson.stops) {
      INFO("line " << stop.line);
      check_both(stop.text);
      if (stop.question) {
        check_both(stop.question->text);
        std::ranges::for_each(stop.question->choices, check_both, &Lesson::Choice::text);
      }
    }
  }
}

TEST_CASE("lessons lists the course") {
  const Ended ended = run_program(Workspace().path(), {"lessons", "--language", "zh"});
  CHECK(ended.status == 0);
  CHECK(lines_of(ended.out).size() == course().size());
  CHECK_SAYS(lines_of(ended.out).front(), " 1  tour ");
  CHECK_SAYS(ended.out, "之间发生了什么");
}

TEST_CASE("The manual lists every fact and every picture of a lesson") {
  const std::string manual = read_file(MRSCOPE_SOURCE_DIR "/docs/writing-lessons.md");
  for (const Fact& fact : facts()) {
    CHECK_SAYS(manual, fmt::format("`{}{}", fact.name, fact.parameter.empty() ? '`' : '('));
  }
  for (const PictureKind& picture : picture_kinds()) {
    CHECK_SAYS(manual, fmt::format("`{}`", picture.name));
  }
}

TEST_CASE("The manual's example of a lesson holds") {
  const std::string manual = read_file(MRSCOPE_SOURCE_DIR "/docs/writing-lessons.md");
  const std::size_t start = manual.find("```toml\n") + 8;
  const std::string example = manual.substr(start, manual.find("```", start) - start);
  CHECK_SAYS(example, "[[stop]]");
  CHECK(checked(example).verdict == Verdict::kPassed);
}

}  // namespace
}  // namespace mrscope::test
