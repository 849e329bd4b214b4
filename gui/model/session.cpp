#include "gui/model/session.hpp"

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/scenario/rerun.hpp"

namespace mrscope::gui {
namespace {

/// The step that is as far through the same stage of another story.
std::int64_t matching_step(const Story& from, std::int64_t step, const Story& to) {
  const Stage stage = from[step].stage;
  const std::int64_t length = from.end(stage) - from.begin(stage) - 1;
  const double part =
      length > 0 ? static_cast<double>(step - from.begin(stage)) / static_cast<double>(length) : 1;
  const auto steps = static_cast<double>(to.end(stage) - to.begin(stage) - 1);
  return step == 0 ? 0 : to.begin(stage) + std::llround(part * steps);
}

/// A fault strikes when its heartbeat is over, and who has just clicked should not wait for that.
std::int64_t happenings_before_fault(const Replay& replay, std::int64_t happened) {
  const std::span<const Happening> all = replay.happenings();
  if (happened == 0 || happened > std::ssize(all)) {
    return happened;
  }
  const std::int64_t heartbeat = replay.heartbeat_at(all[happened - 1].time);
  return std::find_if(all.begin() + happened, all.end(),
                      [&](const Happening& next) {
                        return next.is_trouble() || replay.heartbeat_at(next.time) > heartbeat;
                      }) -
         all.begin();
}

}  // namespace

Session::Session(const std::shared_ptr<const Run>& run) { take(run); }

void Session::take(const std::shared_ptr<const Run>& run) {
  running_.cancel();
  forget_sweep();
  key_.reset();
  starts_over_ = false;
  take_rounds(run);
  code_.watch(setup_);
  show_round(error.empty() ? 0 : rounds_.size() - 1);
}

void Session::take_rounds(const std::shared_ptr<const Run>& first) {
  rounds_.clear();
  for (std::shared_ptr<const Run> round = first; round; round = round->next) {
    rounds_.push_back(round);
  }
  setup_ = first->setup;
  error = rounds_.back()->error;
}

void Session::show_round(std::size_t index) {
  previewing_.cancel();
  previews_.clear();
  detail_problem_.clear();
  counters_.reset();
  run_ = rounds_[std::min(index, rounds_.size() - 1)];
  playhead.load(replay());
  followed_step_ = -1;
  select_key(key_);
}

void Session::step_forward(Stride by) {
  if (playhead.is_at_end() && run_->next) {
    show_round(round() + 1);
  } else {
    playhead.step_forward(by);
  }
}

void Session::step_back(Stride by) {
  if (moment().step == 0 && moment().time.value_or(0) == 0 && round() > 0) {
    show_round(round() - 1);
    playhead.seek(INT64_MAX);
  } else {
    playhead.step_back(by);
  }
}

const CounterSheet& Session::counters() {
  if (!counters_ || counters_moment_ != moment()) {
    counters_moment_ = moment();
    counters_.emplace(replay(), moment());
  }
  return *counters_;
}

void Session::update(double seconds) {
  constexpr std::size_t kMostPreviews = 64;
  const auto take = [](auto& background, std::string& problem, auto&& use) {
    if (auto outcome = background.take()) {
      if (*outcome) {
        use(std::move(**outcome));
      } else {
        problem = outcome->error();
      }
    }
  };
  if (auto made = running_.take(); made && *made) {
    show(**made);
  } else if (made) {
    error = made->error();
    disarm_fork();
    if (!progress_) {
      go_back_to_run();  // it was a trace, so there is no set-up to mend
    }
  }
  take(sweeping_, error, [&](Sweep swept) { sweep = std::move(swept); });
  take(following_, error, [&](Lineage lineage) {
    lineage_ = std::move(lineage);
    stop_on_key(stops_on_key_);
  });
  if (key_ && !lineage_ && !following_.is_busy() && awaiting_ != Awaiting::kLineage) {
    key_.reset();  // it could not be followed, and `error` says why
  }
  take(previewing_, detail_problem_, [&](Preview preview) {
    if (previews_.size() >= kMostPreviews) {
      previews_.clear();
    }
    previews_.emplace(preview.task, std::move(preview));
  });
  if (code_.has_changed()) {
    run_again();
  }
  const bool was_playing = playhead.is_playing();
  playhead.advance(seconds);
  if (was_playing && playhead.is_at_end() && run_->next && !playhead.stops.stage &&
      !playhead.stops.task) {
    show_round(round() + 1);
    playhead.play();
  }
  follow_step();
}

void Session::follow_step() {
  // On the measured clock, tasks take turns from one event to the next, so one is kept to its end.
  const bool stays = moment().time && task() == task_ && replay().has_begun(task_, moment()) &&
                     !replay().has_finished(task_, moment());
  if (std::exchange(followed_step_, moment().step) != moment().step && step().has_task() &&
      !stays) {
    task_ = step().task;
  }
}

bool Session::is_busy() const {
  return running_.is_busy() || following_.is_busy() || previewing_.is_busy() ||
         sweeping_.is_busy() || code_.has_changed();
}

void Session::finish_work() {
  while (is_busy()) {
    running_.wait();
    following_.wait();
    previewing_.wait();
    sweeping_.wait();
    update(0);
  }
}

void Session::show(const Made& made) {
  const bool starts_over = std::exchange(starts_over_, false);
  const std::shared_ptr<const Run> before = run_;
  const bool is_fork = !starts_over && before == forked_from_;
  const bool plays = playhead.is_playing() || starts_over || is_fork;
  const std::int64_t happened = replay().done({}, StepKind::kCluster, moment());
  const std::int64_t step = starts_over ? 0 : moment().step;
  const std::size_t index = starts_over ? 0 : round();
  key_ = starts_over ? std::nullopt : key_;
  pinned = made.variant ? made.variant : pinned;
  has_new_variant = made.variant != nullptr;
  take_rounds(made.run);
  show_round(error.empty() ? index : rounds_.size() - 1);
  // Up to the fork, both runs have the same happenings.
  const Story& story = replay().story();
  playhead.seek(
      is_fork
          ? story.number_of({}, StepKind::kCluster, happenings_before_fault(replay(), happened) - 1)
                .value_or(0)
          : matching_step(before->replay.story(), step, story));
  if (plays && !playhead.is_at_end()) {
    playhead.play();
  }
}

Scenario Session::setup_for_detail() const {
  Scenario setup = run_->round;
  setup.trusted = setup.trusted || trusted_trace_ == run_;
  return setup;
}

void Session::select_key(std::optional<std::string> key) {
  key_ = replay().trace().has_records() ? std::move(key) : std::nullopt;
  lineage_.reset();
  playhead.stops.steps.clear();
  following_.cancel();
  const Scenario setup = key_ && !replay().job().detailed ? setup_for_detail() : Scenario();
  if (runs_user_code(setup) && !setup.trusted) {
    awaiting_ = Awaiting::kLineage;
  } else if (key_) {
    following_.start([run = run_, setup, key = *key_](const std::atomic<bool>& cancel) {
      return follow_key(run->replay, key, rerun_for_detail(setup, run->replay.trace(), cancel));
    });
  }
}

void Session::stop_on_key(bool stops) {
  stops_on_key_ = stops;
  playhead.stops.steps = stops && lineage_ ? lineage_->steps : std::vector<std::int64_t>();
}

std::optional<TaskId> Session::task() const {
  const std::vector<TaskId>& tasks = replay().tasks();
  if (tasks.empty()) {
    return std::nullopt;
  }
  return std::ranges::binary_search(tasks, task_) ? task_ : tasks.front();
}

void Session::select_task(TaskId task) {
  task_ = task;
  followed_step_ = moment().step;
}

const TaskRecords* Session::records(TaskId task, bool wanted) {
  static const TaskRecords none;
  if (replay().job().detailed || !replay().trace().has_records()) {
    return replay().records(task);
  }
  if (lineage_) {
    const Lineage::InTask* const seen = lineage_->in(task);
    return seen != nullptr ? &seen->records : &none;
  }
  if (const auto found = previews_.find(task); found != previews_.end()) {
    return &found->second.records;
  }
  if (wanted && !is_busy() && detail_problem_.empty()) {
    Scenario setup = setup_for_detail();
    setup.settings.threads = std::max(1, core_count() - 1);  // unasked, so frames come first
    previewing_.start([run = run_, setup, task](const std::atomic<bool>& cancel) {
      const auto trace = rerun_for_detail(setup, run->replay.trace(), cancel)({.task = task});
      return Preview{task, trace, TaskRecords(*trace, task)};
    });
  }
  return nullptr;
}

void Session::start_sweep(const std::string& setting) {
  sweeping_.start(
      [setup = setup_for_detail(), pipeline = run_->pipeline,
       setting](const std::atomic<bool>& cancel) { return run_sweep(setup, setting, cancel); });
}

}  // namespace mrscope::gui
