#include "core/lesson/telling.hpp"

#include <cmath>

#include "core/base/numbers.hpp"
#include "core/lesson/place.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

class Teller {
 public:
  Teller(const Lesson& lesson, const LessonRuns& runs, std::string_view language)
      : lesson_(lesson), runs_(runs), language_(language) {}

  Told tell(const Lesson::Stop& stop) {
    told_.shot = shoot(stop.shot);
    const Evidence evidence = about(*runs_[told_.shot.run][told_.shot.round]);
    told_.text = stop.text.in(language_).fill(evidence);
    for (const Formula& claim : stop.claims) {
      if (!claim.holds(evidence)) {
        told_.doubts.push_back("the claim does not hold: " + claim.worked_out(evidence));
      }
    }
    if (stop.question) {
      ask(*stop.question, evidence);
    }
    try {
      told_.has_met_goal = stop.goal && stop.goal->holds(evidence);
    } catch (const Absent&) {  // a student on the way to it may well have no such key
      told_.has_met_goal = false;
    }
    return told_;
  }

 private:
  Evidence about(const Replay& run) const {
    return {run, [this](std::string_view name) -> const Replay& {
              const auto variant =
                  std::ranges::find(lesson_.variants, name, &Lesson::Variant::name);
              return *runs_[variant - lesson_.variants.begin()].back();
            }};
  }

  Told::Shot shoot(const Lesson::Shot& wanted) const {
    const std::vector<const Replay*>& rounds = runs_[wanted.run];
    if (wanted.round < 0 || wanted.round > std::ssize(rounds)) {
      throw Absent("the run has no round {}", wanted.round);
    }
    const std::size_t round = (wanted.round == 0 ? rounds.size() : wanted.round) - 1;
    const Replay& run = *rounds[round];
    const Evidence evidence = about(run);
    Told::Shot shot{wanted.run, round, find_place(run, wanted.at.exact(evidence)), wanted.picture,
                    wanted.is_measured};
    if (!wanted.key.empty()) {
      shot.key = wanted.key.exact(evidence);
      if (!run.job().detailed || !follow_key(run, *shot.key, {}).found()) {
        throw Absent("the run has no records of the key {}", in_quotes(*shot.key));
      }
    }
    if (!wanted.task.empty()) {
      shot.task = find_task(run, wanted.task.exact(evidence));
    }
    for (const Template& light : wanted.lights) {
      shot.lights.push_back(light.exact(evidence));
    }
    for (const std::size_t other : wanted.beside) {
      const Evidence column = about(other == wanted.run ? run : *runs_[other].back());
      shot.beside.emplace_back(other);
      for (const Lesson::Bar& bar : wanted.bars) {
        const double value = bar.value.number(column);
        shot.beside.back().bars.emplace_back(
            plain(bar.label.in(language_).fill(column)), value,
            bar.form.empty() ? text_of(value) : format_size(std::llround(value)));
      }
    }
    return shot;
  }

  void ask(const Lesson::Question& wanted, const Evidence& evidence) {
    Told::Question question{wanted.kind, wanted.text.in(language_).fill(evidence),
                            shoot(wanted.shot)};
    question.within = wanted.within;
    question.answer = wanted.answer ? wanted.answer->number(evidence) : 0;
    std::int64_t right = 0;
    for (const Lesson::Choice& choice : wanted.choices) {
      if (choice.is_right && choice.is_right->holds(evidence)) {
        question.answer = static_cast<double>(question.choices.size());
        ++right;
      }
      question.choices.push_back(choice.text.in(language_).fill(evidence));
    }
    const auto reducers =
        static_cast<double>(runs_[question.shot.run][question.shot.round]->job().reducers);
    if (!wanted.answer && right != 1) {
      told_.doubts.push_back(fmt::format("one choice must be right, but {} are", right));
    } else if (wanted.kind == Lesson::Question::Kind::kReducer &&
               (question.answer < 0 || question.answer >= reducers)) {
      told_.doubts.push_back(fmt::format("there is no reducer {} to click", question.answer));
    } else {
      told_.question = std::move(question);
    }
  }

  const Lesson& lesson_;
  const LessonRuns& runs_;
  std::string_view language_;
  Told told_;
};

}  // namespace

bool Told::Question::is_right(double given) const {
  constexpr double kRounding = 0.00501;  // figures are shown to two places
  return std::abs(given - answer) <= within + kRounding;
}

Told tell(const Lesson& lesson, std::size_t stop, const LessonRuns& runs,
          std::string_view language) {
  return Teller(lesson, runs, language).tell(lesson.stops[stop]);
}

}  // namespace mrscope
