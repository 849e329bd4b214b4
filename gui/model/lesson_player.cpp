#include "gui/model/lesson_player.hpp"

#include <cmath>
#include <ranges>

namespace mrscope::gui {
namespace {

std::vector<Scenario> setups_of(const Lesson& lesson) {
  return {std::from_range, lesson.variants | std::views::transform(&Lesson::Variant::scenario)};
}

}  // namespace

LessonPlayer::LessonPlayer(Lesson lesson, Session& session, std::size_t first_stop)
    : lesson_(std::move(lesson)),
      session_(session),
      stop_(std::min(first_stop, lesson_.stops.size() - 1)) {
  run_with(setups_of(lesson_));
}

void LessonPlayer::run_with(std::vector<Scenario> setups) {
  setups_ = std::move(setups);
  setups_changed_ = !std::ranges::equal(setups_, setups_of(lesson_), is_same_setup);
  Runs known = runs_;
  known.append_range(first_runs_);
  running_.start([setups = setups_, known](const std::atomic<bool>& cancel) {
    Runs runs;
    for (const Scenario& setup : setups) {
      const auto same = std::ranges::find_if(
          known, [&](const auto& run) { return is_same_setup(run->setup, setup); });
      runs.push_back(same != known.end() ? *same : Run::make(setup, {.cancel = &cancel}));
    }
    return runs;
  });
}

void LessonPlayer::update(double seconds, std::string_view language, std::string_view picture) {
  const bool is_new_language = std::exchange(language_, language) != language;
  if (has_begun() && session_.rounds().front() != runs_[shown_]) {  // the student changed it
    follows_ = is_at_stop_ || trip_ || !told_ ||
               (shot()->picture->is_board && shot()->picture->name == picture);
    follows_ = follows_ && !session_.has_forked();  // a fork is there to be watched
    trip_.reset();
    runs_[shown_] = session_.rounds().front();
    run_with(carry_change(setups_, shown_, runs_[shown_]->setup));
  }
  if (auto outcome = running_.take()) {
    failure_ = *outcome ? "" : outcome->error();
    if (*outcome) {
      take_runs(std::move(**outcome));
    } else {
      work_out();
    }
  } else if (is_new_language && has_begun() && !is_busy()) {
    work_out();
    has_new_shot_ = told_ && shot()->picture->name == picture;  // a board has words in it
  }
  if (trip_) {
    travel(seconds);
  }
  const Told::Shot* const wanted = shot();
  is_at_stop_ = wanted != nullptr && !trip_ && shown_ == wanted->run &&
                session_.round() == wanted->round && session_.moment() == stop_moment_ &&
                session_.key() == wanted->key &&
                (has_new_shot_ || picture == wanted->picture->name);
}

void LessonPlayer::take_runs(Runs runs) {
  const bool is_first = !has_begun();
  runs_ = std::move(runs);
  first_runs_ = is_first ? runs_ : first_runs_;
  given_.reset();  // it was the answer to another run
  work_out();
  show_variant(is_first && told_ ? shot()->run : shown_);
  if (follows_) {
    show_shot(is_first);
  }
}

void LessonPlayer::work_out() {
  told_.reset();
  problem_ = failure_;
  LessonRuns replays;
  for (const std::shared_ptr<const Run>& first : runs_) {
    replays.emplace_back();
    for (const Run* round = first.get(); round != nullptr; round = round->next.get()) {
      replays.back().push_back(&round->replay);
    }
  }
  try {
    told_ = problem_.empty() ? std::optional(tell(lesson_, stop_, replays, language_)) : told_;
  } catch (const Error& missing) {
    problem_ = missing.what();
  }
}

const Told::Question* LessonPlayer::open_question() const {
  return told_ && told_->question && !is_answered_ ? &*told_->question : nullptr;
}

const Told::Shot* LessonPlayer::shot() const {
  return open_question() != nullptr ? &open_question()->shot : told_ ? &told_->shot : nullptr;
}

std::shared_ptr<const Run> LessonPlayer::run_of(std::size_t variant) const {
  std::shared_ptr<const Run> run = runs_[variant];
  while (run->next && run != session_.run()) {
    run = run->next;
  }
  return run;
}

void LessonPlayer::show_variant(std::size_t variant) {
  shown_ = variant;
  const bool was_refused =
      !session_.is_busy() && !is_same_setup(session_.setup(), runs_[variant]->setup);
  if (was_refused || session_.rounds().front() != runs_[variant]) {
    session_.take(runs_[variant]);
  }
  if (setups_[variant].expect.failure) {
    session_.error.clear();  // it is the lesson's point, and no mistake of the student's
  }
}

void LessonPlayer::show_shot(bool travels) {
  trip_.reset();
  const Told::Shot* const wanted = shot();
  if (wanted == nullptr) {
    return;
  }
  const std::shared_ptr<const Run> before = session_.run();
  show_variant(wanted->run);
  if (session_.round() != wanted->round) {
    session_.show_round(wanted->round);
  }
  const std::int64_t from = session_.moment().step;
  const bool pins = !wanted->picture->is_board && !wanted->beside.empty();
  session_.pinned = pins ? run_of(wanted->beside.front().run) : nullptr;
  session_.playhead.seek(wanted->step);
  session_.playhead.use_measured_clock(wanted->is_measured);
  stop_moment_ = session_.moment();
  session_.select_key(wanted->key);
  has_new_shot_ = true;
  // A whole run is too much to play on the way to another variant's stop.
  const bool is_on_the_way = from < wanted->step && (before == session_.run() || stop_ == 0);
  if (travels && is_on_the_way && !wanted->picture->is_still && !wanted->is_measured) {
    trip_ = {.from = from, .reached = stop_moment_};
    travel(0);
  } else {
    end_trip();
  }
}

/// However far it is, it takes a few seconds, and the stop's own step is shown at full length.
void LessonPlayer::travel(double seconds) {
  constexpr double kSecondsForAStep = 0.7;
  constexpr double kLongestWay = 5;
  constexpr double kLastStep = 1.1;
  if (shot() == nullptr || session_.moment() != trip_->reached || session_.playhead.is_playing()) {
    trip_.reset();
    return;
  }
  trip_->seconds += seconds * session_.playhead.speed;
  const auto steps = static_cast<double>(shot()->step - trip_->from - 1);
  const double way = std::min(steps * kSecondsForAStep, kLongestWay);
  const double done = trip_->seconds < way ? steps * trip_->seconds / way
                                           : steps + ((trip_->seconds - way) / kLastStep);
  if (done >= steps + 1) {
    end_trip();
    return;
  }
  session_.playhead.seek(trip_->from + 1 + static_cast<std::int64_t>(done));
  trip_->reached = session_.moment();
  trip_->motion = static_cast<float>(done - std::floor(done));
  if (shot()->task) {
    session_.select_task(*shot()->task);
  }
}

void LessonPlayer::end_trip() {
  trip_.reset();
  if (const Told::Shot* const wanted = shot()) {
    session_.playhead.seek(wanted->step);
    const Step step = session_.step();
    session_.select_task(wanted->task.value_or(step.has_task() ? step.task : TaskId()));
  }
}

void LessonPlayer::return_to_stop() { show_shot(false); }

void LessonPlayer::go_to(std::size_t stop) {
  const bool is_next = stop == stop_ + 1;
  stop_ = std::min(stop, lesson_.stops.size() - 1);
  is_answered_ = has_shown_solution_ = false;
  given_.reset();
  follows_ = true;
  work_out();
  show_shot(is_next);
}

void LessonPlayer::next() {
  if (open_question() != nullptr) {
    answer(std::nullopt);
  } else if (offers_solution()) {
    show_solution();
  } else if (!is_last_stop()) {
    go_to(stop_ + 1);
  }
}

void LessonPlayer::back() {
  const bool was_answered = told_ && told_->question && is_answered_;
  if (was_answered || stop_ > 0) {
    go_to(was_answered ? stop_ : stop_ - 1);
    is_answered_ = !was_answered;
    show_shot(false);
  }
}

void LessonPlayer::answer(std::optional<double> given) {
  if (const Told::Question* const question = open_question()) {
    if (given) {
      first_answers_.try_emplace(stop_, question->is_right(*given));
    }
    given_ = given;
    is_answered_ = true;
    show_shot(true);
  }
}

void LessonPlayer::look_at(std::size_t variant) {
  trip_.reset();
  show_variant(variant);
  session_.show_round(session_.rounds().size() - 1);
  session_.playhead.seek(INT64_MAX);
}

bool LessonPlayer::is_changed(std::size_t variant) const {
  return !is_same_setup(setups_[variant], lesson_.variants[variant].scenario);
}

std::vector<std::string> LessonPlayer::changed_settings() const {
  const Settings& before = lesson_.variants[shown_].scenario.settings;
  const Settings& now = setups_[shown_].settings;
  std::vector<std::string> changed;
  for (const Option& option : options()) {
    if (option.show && option.show(now) != option.show(before)) {
      changed.push_back(fmt::format("{} = {}", option.names.front(),
                                    fs::path(option.show(now)).filename().native()));
    }
  }
  return changed;
}

void LessonPlayer::undo_changes() {
  follows_ = true;
  run_with(setups_of(lesson_));
}

bool LessonPlayer::will_ask_for_reducer() const {
  return std::ranges::any_of(std::span(lesson_.stops).subspan(stop_ + (is_answered_ ? 1 : 0)),
                             [](const Lesson::Stop& stop) {
                               return stop.question &&
                                      stop.question->kind == Lesson::Question::Kind::kReducer;
                             });
}

bool LessonPlayer::offers_solution() const {
  return told_ && lesson_.stops[stop_].solution && !told_->has_met_goal && !has_shown_solution_;
}

void LessonPlayer::show_solution() {
  const Lesson::Stop& written = lesson_.stops[stop_];
  if (written.solution) {
    follows_ = has_shown_solution_ = true;
    run_with(carry_change(setups_of(lesson_), written.shot.run, written.solution->scenario));
  }
}

}  // namespace mrscope::gui
