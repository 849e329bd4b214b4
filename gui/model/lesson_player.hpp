// A student's way through a lesson. It steers the session to each stop, and when the student
// changes the run, works the stop out anew. It knows nothing of drawing.
#pragma once

#include "core/lesson/telling.hpp"
#include "gui/model/session.hpp"

namespace mrscope::gui {

class LessonPlayer {
 public:
  /// Runs the lesson's jobs in the background, and leaves `session` alone until they are done.
  LessonPlayer(Lesson lesson, Session& session, std::size_t first_stop);

  /// After the session's own update. `picture` is the view or board that is on screen.
  void update(double seconds, std::string_view language, std::string_view picture);
  bool has_begun() const { return !runs_.empty(); }
  bool is_busy() const { return running_.is_busy(); }
  void wait() const { running_.wait(); }

  const Lesson& lesson() const { return lesson_; }
  std::size_t stop() const { return stop_; }
  bool is_last_stop() const { return stop_ + 1 == lesson_.stops.size(); }
  /// Null if the runs do not have this stop, and then problem() says why.
  const Told* told() const { return told_ ? &*told_ : nullptr; }
  const std::string& problem() const { return problem_; }
  /// Null unless a question waits for its answer.
  const Told::Question* open_question() const;
  /// What the stop shows now. Null if there is nothing told.
  const Told::Shot* shot() const;
  /// True once after the shot has changed, when the window must put up its picture.
  bool take_new_shot() { return std::exchange(has_new_shot_, false); }
  /// The last round of a variant's run, or the one that the session shows.
  std::shared_ptr<const Run> run_of(std::size_t variant) const;

  /// Past an open question, this gives the answer away, as a lecturer's clicker should.
  void next();
  void back();
  void go_to(std::size_t stop);
  /// With nothing, the student passes.
  void answer(std::optional<double> given);
  const std::optional<double>& given() const { return given_; }
  /// Of the questions that were answered, by stop: whether the first answer was right.
  const std::map<std::size_t, bool>& first_answers() const { return first_answers_; }

  /// While the picture plays on to a stop, how far its step's motion has come.
  std::optional<float> motion() const {
    return trip_ ? std::optional(trip_->motion) : std::nullopt;
  }
  void end_trip();
  /// False on the way there, and once the student has wandered off.
  bool is_at_stop() const { return is_at_stop_; }
  void return_to_stop();

  /// The variant that the session shows, and that a change of settings is made to.
  std::size_t shown_variant() const { return shown_; }
  void look_at(std::size_t variant);
  bool is_changed() const { return setups_changed_; }
  bool is_changed(std::size_t variant) const;
  /// The settings in which the shown run differs from the lesson's, as in "reducers = 5".
  std::vector<std::string> changed_settings() const;
  void undo_changes();
  /// Whether a question for a key's reducer is open, or still to come.
  bool will_ask_for_reducer() const;
  /// Whether this stop has a goal that is not met, and a solution that was not shown yet.
  bool offers_solution() const;
  void show_solution();

 private:
  using Runs = std::vector<std::shared_ptr<const Run>>;

  struct Trip {
    std::int64_t from = 0;
    double seconds = 0;
    float motion = 0;
    /// Where it last put the playhead. If that is elsewhere now, the student has taken over.
    Moment reached;
  };

  void run_with(std::vector<Scenario> setups);
  void take_runs(Runs runs);
  void work_out();
  void show_variant(std::size_t variant);
  void show_shot(bool travels);
  void travel(double seconds);

  Lesson lesson_;
  Session& session_;
  std::string language_;

  std::vector<Scenario> setups_;
  bool setups_changed_ = false;
  Runs runs_;
  Runs first_runs_;
  std::size_t shown_ = 0;
  Background<Runs> running_;
  /// Whether the runs that are under way are to be shown at the stop.
  bool follows_ = true;

  std::size_t stop_;
  bool is_answered_ = false;
  bool has_shown_solution_ = false;
  std::optional<double> given_;
  std::map<std::size_t, bool> first_answers_;
  std::optional<Told> told_;
  std::string problem_;
  std::string failure_;  // of a run, which no other stop can get round

  bool has_new_shot_ = false;
  bool is_at_stop_ = false;
  Moment stop_moment_;
  std::optional<Trip> trip_;
};

}  // namespace mrscope::gui
