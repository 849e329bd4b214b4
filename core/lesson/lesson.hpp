// A lesson as its file has it: a scenario, variants of that, and stops. Nothing here has been run.
// docs/writing-lessons.md has the format.
#pragma once

#include "core/lesson/wording.hpp"
#include "core/scenario/scenario.hpp"

namespace mrscope {

/// The name of the run that the top of the file describes.
constexpr std::string_view kMainRun = "main";

/// A picture that a stop can show: a view of the window, or a board with runs side by side.
struct PictureKind {
  std::string_view name;
  bool is_board = false;
  /// What a stop can light up in it. Some take a number or a name, as "reducer 2" does.
  std::vector<std::string_view> parts;
  /// Whether it shows whole runs, and so is the same at every step.
  bool is_still = false;
};

std::span<const PictureKind> picture_kinds();

struct Lesson {
  using Text = Translated<Template>;

  struct Variant {
    std::string name;
    Translated<std::string> label;
    Scenario scenario;
  };

  struct Bar {
    Text label;
    Formula value;
    /// "size" or nothing.
    std::string form;
  };

  /// What the window shows. Runs are positions in `variants`.
  struct Shot {
    std::size_t run = 0;
    /// Of a pipeline, from 1. 0 is the last.
    std::int64_t round = 0;
    Template at;
    const PictureKind* picture = picture_kinds().data();
    bool is_measured = false;
    Template key;
    Template task;
    std::vector<Template> lights;
    /// A board's runs, or the one that Compare pins.
    std::vector<std::size_t> beside;
    std::vector<Bar> bars;
  };

  struct Choice {
    Text text;
    std::optional<Formula> is_right;
  };

  struct Question {
    enum class Kind : std::uint8_t { kChoice, kNumber, kReducer };

    Kind kind = Kind::kChoice;
    Text text;
    /// Shown until it is answered.
    Shot shot;
    std::vector<Choice> choices;
    /// The number, or the reducer's.
    std::optional<Formula> answer;
    double within = 0;
  };

  /// One way to reach a goal.
  struct Solution {
    Scenario scenario;
    std::string as_written;
  };

  struct Stop {
    std::int64_t line = 0;
    Shot shot;
    std::optional<Question> question;
    Text text;
    /// What the text takes to be so.
    std::vector<Formula> claims;
    /// Whether it invites the student to change something.
    bool is_trial = false;
    std::optional<Formula> goal;
    std::optional<Solution> solution;
  };

  fs::path path;
  Translated<std::string> title;
  Translated<std::string> about;
  /// Set in the first lesson of a part of the course.
  Translated<std::string> chapter;
  /// The first is kMainRun.
  std::vector<Variant> variants;
  std::vector<Stop> stops;

  /// Every variant's and every solution's.
  std::vector<Scenario*> scenarios();
  /// Agrees to the code that they run.
  void trust();
  /// Reads its job files into memory, so that an edit in class never changes them. Returns them.
  std::vector<fs::path> hold_sources();
};

/// Nothing for a scenario without stops. A mistake in the file is a Refusal with its line.
std::optional<Lesson> load_lesson(const fs::path& path);

/// The set-ups of all variants, after the one at `changed` has become `after`. A change reaches
/// each variant that was like it in that respect, so they still differ just as they were meant to.
std::vector<Scenario> carry_change(std::vector<Scenario> setups, std::size_t changed,
                                   const Scenario& after);
/// Whether the two would make the same run.
bool is_same_setup(const Scenario& a, const Scenario& b);

}  // namespace mrscope
