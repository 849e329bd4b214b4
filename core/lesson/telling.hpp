// A stop, worked out on real runs: its step found, its blanks filled, its answer known. The window,
// the handout and `check` all start from this.
#pragma once

#include "core/lesson/lesson.hpp"

namespace mrscope {

/// For each of a lesson's variants, its rounds.
using LessonRuns = std::vector<std::vector<const Replay*>>;

struct Told {
  struct Bar {
    std::string label;
    double value = 0;
    std::string value_text;
  };

  struct Column {
    std::size_t run = 0;
    std::vector<Bar> bars;
  };

  struct Shot {
    std::size_t run = 0;
    /// From 0.
    std::size_t round = 0;
    std::int64_t step = 0;
    const PictureKind* picture = nullptr;
    bool is_measured = false;
    std::optional<std::string> key;
    std::optional<TaskId> task;
    std::vector<std::string> lights;
    std::vector<Column> beside;
  };

  struct Question {
    Lesson::Question::Kind kind{};
    Prose text;
    Shot shot;
    std::vector<Prose> choices;
    /// The right choice's position, the number, or the reducer's.
    double answer = 0;
    double within = 0;

    bool is_right(double given) const;
  };

  Shot shot;
  std::optional<Question> question;
  Prose text;
  /// The claims that do not hold on these runs, each with its figures.
  std::vector<std::string> doubts;
  bool has_met_goal = false;
};

/// Throws Absent if the runs lack what the stop speaks of, and a Refusal if it names no place.
Told tell(const Lesson& lesson, std::size_t stop, const LessonRuns& runs,
          std::string_view language);

}  // namespace mrscope
