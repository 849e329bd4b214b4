#include "core/lesson/check_lesson.hpp"

#include <list>

#include "core/base/text.hpp"
#include "core/lesson/telling.hpp"

namespace mrscope {
namespace {

class LessonCheck {
 public:
  LessonCheck(const Lesson& lesson, const RunControl& control)
      : lesson_(lesson), control_(control) {}

  Problems all_problems() {
    for (const Lesson::Variant& variant : lesson_.variants) {
      setups_.push_back(variant.scenario);
      runs_.push_back(run(variant.scenario, "the run " + variant.name));
    }
    if (std::ranges::none_of(runs_, &Rounds::empty)) {
      for (std::size_t stop = 0; stop < lesson_.stops.size(); ++stop) {
        check_stop(stop);
      }
    }
    return problems_;
  }

 private:
  using Rounds = std::vector<const Replay*>;

  /// None if it left no trace.
  Rounds run(const Scenario& scenario, const std::string& name) {
    std::optional<ScenarioRun> made;
    for (const std::string& problem : run_and_compare(scenario, control_, made)) {
      problems_.push_back(fmt::format("{}: {}", name, problem));
    }
    Rounds rounds;
    if (!made || made->result().trace_file.empty()) {
      problems_.push_back(name + " left no trace to show");
      return rounds;
    }
    for (const ScenarioRun::Round& round : made->rounds()) {
      rounds.push_back(&replays_.emplace_back(round.result.trace_file));
    }
    return rounds;
  }

  void check_stop(std::size_t index) {
    const Lesson::Stop& stop = lesson_.stops[index];
    const std::string place = fmt::format("stop {} (line {})", index + 1, stop.line);
    const auto report = [&](std::string_view problem) {
      if (const std::string line = fmt::format("{}: {}", place, printable(problem));
          !std::ranges::contains(problems_, line)) {
        problems_.push_back(line);
      }
    };
    try {
      for (const std::string_view language : {"en", "zh"}) {
        const Told told = tell(lesson_, index, runs_, language);
        std::ranges::for_each(told.doubts, report);
        if (told.has_met_goal) {
          report("the goal is met before the student has done anything");
        }
      }
      if (stop.solution && !is_solved(index, place)) {
        report("the solution does not reach the goal " + stop.goal->text());
      }
    } catch (const Absent& absent) {
      report(absent.what());
    } catch (const Refusal& refusal) {
      throw Refusal("{}:{}: {}", lesson_.path.native(), stop.line, refusal.what());
    }
  }

  /// Makes the change as a student would, so it reaches the other variants too.
  bool is_solved(std::size_t index, const std::string& place) {
    const Lesson::Stop& stop = lesson_.stops[index];
    std::vector<Scenario> changed = carry_change(setups_, stop.shot.run, stop.solution->scenario);
    LessonRuns runs = runs_;
    for (std::size_t variant = 0; variant < changed.size(); ++variant) {
      if (!is_same_setup(changed[variant], setups_[variant])) {
        changed[variant].expect =
            variant == stop.shot.run ? changed[variant].expect : Expectations();
        runs[variant] = run(changed[variant], place + ", its solution");
      }
    }
    return std::ranges::none_of(runs, &Rounds::empty) &&
           tell(lesson_, index, runs, "en").has_met_goal;
  }

  const Lesson& lesson_;
  const RunControl& control_;
  std::vector<Scenario> setups_;
  std::list<Replay> replays_;
  LessonRuns runs_;
  Problems problems_;
};

}  // namespace

CheckResult check_lesson_or_scenario(const fs::path& path, CheckOptions options) {
  std::optional<Lesson> lesson;
  try {
    // A submission is held to the expectations alone: the stops are about the lesson's own job.
    lesson = options.submission.empty() ? load_lesson(path) : std::nullopt;
  } catch (const Refusal& refusal) {
    return {.path = path,
            .verdict = CheckResult::Verdict::kInvalid,
            .problems = {printable(refusal.what())}};
  }
  if (lesson) {
    lesson->trust();  // to ask for a check is to ask for a run
    options.examine = [&](const RunControl& control) {
      return LessonCheck(*lesson, control).all_problems();
    };
  }
  return check_scenario(path, options);
}

}  // namespace mrscope
