#include "core/replay/playhead.hpp"

#include <ranges>

namespace mrscope {
namespace {

/// However many steps a stage has, it plays within this at normal speed.
constexpr double kLongestStageSeconds = 60;
constexpr double kMeasuredRunSeconds = 20;
constexpr double kShareInMotion = 0.6;

constexpr auto kTimedKinds =
    std::to_array({StepKind::kLine, StepKind::kEmit, StepKind::kFill, StepKind::kSpill,
                   StepKind::kMerge, StepKind::kFetch, StepKind::kCall});

double teaching_pace(StepKind kind) {
  switch (kind) {
    case StepKind::kLine:
    case StepKind::kEmit:
      return 0.9;
    case StepKind::kSpill:
    case StepKind::kCluster:
      return 2.8;
    default:
      return 1.8;
  }
}

bool same_task(const Step& a, const Step& b) {
  return a.stage == b.stage && a.task == b.task && a.has_task() == b.has_task();
}

}  // namespace

void Playhead::load(const Replay& replay) {
  replay_ = &replay;
  seek(0);
}

bool Playhead::is_at_end() const {
  return moment_.time ? *moment_.time >= replay_->trace().end().end_ns
                      : moment_.step == replay_->story().size() - 1;
}

double Playhead::seconds_for(const Step& step) const {
  const Story& story = replay_->story();
  std::int64_t steps = story.end(step.stage) - story.begin(step.stage);
  if (step.kind == StepKind::kCluster) {
    steps = story.count({}, step.kind, story.end(step.stage) - 1) -
            story.count({}, step.kind, story.begin(step.stage) - 1);
  }
  return std::min(teaching_pace(step.kind), kLongestStageSeconds / static_cast<double>(steps));
}

std::int64_t Playhead::shown_from(std::int64_t step) const {
  const Story& story = replay_->story();
  if (!skips_records || replay_->happenings().empty() || !story[step].has_task()) {
    return step;
  }
  return story.number_of({}, StepKind::kCluster, story.count({}, StepKind::kCluster, step))
      .value_or(story.size() - 1);
}

std::int64_t Playhead::shown_up_to(std::int64_t step) const {
  if (shown_from(step) == step) {
    return step;
  }
  const Happening* const last = replay_->happening_at({step});
  return last != nullptr ? replay_->step_of(*last) : 0;
}

void Playhead::play() {
  if (is_at_end()) {
    seek(0);
  } else if (motion_ >= 1) {
    seconds_in_step_ = seconds_for(replay_->story()[moment_.step]);  // it has been read
  }
  is_playing_ = true;
}

void Playhead::advance(double seconds) {
  if (moment_.time) {
    if (is_playing_) {
      const auto run = static_cast<double>(replay_->trace().end().end_ns);
      const std::int64_t stop = next_stop();
      const Nanos stop_time = replay_->time_of(replay_->story()[stop]);
      const Nanos later =
          *moment_.time + 1 + static_cast<Nanos>(run * seconds * speed / kMeasuredRunSeconds);
      const bool stops_here = stop_time > *moment_.time && stop_time <= later;
      set_time(stops_here ? stop_time : later);
      is_playing_ = !stops_here && !is_at_end();
    }
    return;
  }
  const Story& story = replay_->story();
  seconds_in_step_ += seconds * speed;
  const std::int64_t stop = is_playing_ ? next_stop() : moment_.step;
  while (is_playing_ && seconds_in_step_ >= seconds_for(story[moment_.step])) {
    // Like steps in a row take the same time, so a thousand of them pass in one go.
    const Story::Stretch& stretch = story.from(moment_.step).front();
    const double each = seconds_for(stretch.first);
    const std::int64_t passed =
        std::min({static_cast<std::int64_t>(seconds_in_step_ / each),
                  stretch.begin + stretch.count - moment_.step, stop - moment_.step});
    moment_.step = shown_from(moment_.step + passed);
    seconds_in_step_ -= each * static_cast<double>(passed);
    is_playing_ = moment_.step < stop;
  }
  motion_ = static_cast<float>(
      std::min(1.0, seconds_in_step_ / (kShareInMotion * seconds_for(story[moment_.step]))));
}

std::int64_t Playhead::next_stop() const {
  const Story& story = replay_->story();
  const std::int64_t next = std::min(moment_.step + 1, story.size() - 1);
  std::int64_t stop = story.size() - 1;
  if (stops.task || stops.stage) {
    stop = end_of_stride(next, stops.task ? Stride::kTask : Stride::kStage);
  }
  if (const auto listed = std::ranges::lower_bound(stops.steps, next);
      listed != stops.steps.end()) {
    stop = std::min(stop, *listed);
  }
  for (std::int64_t map = 0;
       stops.spill && next < story.end(Stage::kSpill) && map < replay_->job().maps; ++map) {
    const TaskId task = TaskId::map(map);
    const std::int64_t done = story.count(task, StepKind::kSpill, moment_.step);
    stop = std::min(stop, story.number_of(task, StepKind::kSpill, done).value_or(stop));
  }
  return stop;
}

std::int64_t Playhead::end_of_stride(std::int64_t step, Stride stride) const {
  const Story& story = replay_->story();
  if (stride != Stride::kTask) {
    return stride == Stride::kStage ? story.end(story[step].stage) - 1 : step;
  }
  const auto later = story.from(step);
  const auto other = std::ranges::find_if_not(later, std::bind_front(same_task, story[step]),
                                              &Story::Stretch::first);
  return (other == later.end() ? story.size() : other->begin) - 1;
}

std::int64_t Playhead::start_of_stride(std::int64_t step, Stride stride) const {
  const Story& story = replay_->story();
  if (stride != Stride::kTask) {
    return stride == Stride::kStage ? story.begin(story[step].stage) : step;
  }
  const auto earlier = story.up_to(step) | std::views::reverse;
  const auto other = std::ranges::find_if_not(earlier, std::bind_front(same_task, story[step]),
                                              &Story::Stretch::first);
  return other == earlier.end() ? 0 : other->begin + other->count;
}

void Playhead::step_forward(Stride stride) {
  if (is_at_end()) {
    pause();
  } else if (moment_.time && stride == Stride::kRecord) {
    seek_time(neighbouring_event(true));
  } else {
    const std::optional<Nanos> before = moment_.time;
    std::int64_t step = moment_.step;
    do {  // on the measured clock, a later step of the story may have ended earlier
      step = end_of_stride(shown_from(std::min(step + 1, replay_->story().size() - 1)), stride);
      seek(step);
    } while (before && moment_.time <= before && !is_at_end());
    motion_ = before ? 1 : 0;
    seconds_in_step_ = 0;
  }
}

void Playhead::step_back(Stride stride) {
  if (moment_.time && stride == Stride::kRecord) {
    seek_time(neighbouring_event(false));
    return;
  }
  const std::optional<Nanos> before = moment_.time;
  std::int64_t step = moment_.step;
  do {
    step = shown_up_to(start_of_stride(step, stride) - 1);
    seek(step);
  } while (before && moment_.time >= before && step > 0);
}

void Playhead::seek(std::int64_t step) {
  moment_.step = std::clamp<std::int64_t>(step, 0, replay_->story().size() - 1);
  const Step now = replay_->story()[moment_.step];
  if (moment_.time) {
    moment_.time = replay_->time_of(now);
  }
  motion_ = 1;
  seconds_in_step_ = kShareInMotion * seconds_for(now);
  is_playing_ = false;
}

void Playhead::seek_time(Nanos time) {
  set_time(time);
  motion_ = 1;
  is_playing_ = false;
}

/// The step becomes the one that ended last by then.
void Playhead::set_time(Nanos time) {
  const Story& story = replay_->story();
  moment_.time = std::clamp<Nanos>(time, 0, std::max<Nanos>(replay_->trace().end().end_ns, 0));
  std::pair<Nanos, std::int64_t> latest{0, 0};
  const auto consider = [&](TaskId task, StepKind kind) {
    if (const auto step = story.number_of(task, kind, replay_->done(task, kind, moment_) - 1)) {
      latest = std::max(latest, {replay_->time_of(story[*step]), *step});
    }
  };
  consider({}, StepKind::kCluster);
  for (std::int64_t thread = 0; replay_->trace().has_records() && thread < replay_->job().threads;
       ++thread) {
    const auto lane = replay_->lane(thread);
    const auto next = std::ranges::upper_bound(lane, *moment_.time, {}, &event::Attempt::start);
    for (const event::Attempt* attempt :
         std::span(next - std::min<std::ptrdiff_t>(next - lane.begin(), 2), next)) {
      std::ranges::for_each(kTimedKinds, std::bind_front(consider, attempt->task));
    }
  }
  moment_.step = is_at_end() ? story.size() - 1 : latest.second;
}

Nanos Playhead::neighbouring_event(bool is_forward) const {
  const Nanos now = *moment_.time;
  Nanos nearest = is_forward ? replay_->trace().end().end_ns : 0;
  const auto offer = [&](Nanos time) {
    if (is_forward ? time > now && time < nearest : time < now && time > nearest) {
      nearest = time;
    }
  };
  for (const event::Attempt& attempt : replay_->trace().all<event::Attempt>()) {
    offer(attempt.start);
    offer(attempt.end);
  }
  for (const event::TableStep& step : replay_->trace().all<event::TableStep>()) {
    offer(step.end);
  }
  for (const event::Incident& incident : replay_->trace().all<event::Incident>()) {
    offer(incident.time_ns);
  }
  const Moment edge{.time = is_forward ? now : now - 1};
  for (const event::Attempt* attempt : replay_->running_at(*edge.time)) {
    for (const StepKind kind : kTimedKinds) {
      const std::int64_t index = replay_->done(attempt->task, kind, edge) - (is_forward ? 0 : 1);
      if (const auto step = replay_->story().number_of(attempt->task, kind, index)) {
        offer(replay_->time_of(replay_->story()[*step]));
      }
    }
  }
  return nearest;
}

void Playhead::use_measured_clock(bool is_measured) {
  if (is_measured != moment_.time.has_value()) {
    const bool was_playing = is_playing_;
    moment_.time = is_measured ? std::optional<Nanos>(0) : std::nullopt;
    seek(moment_.step);
    is_playing_ = was_playing;
  }
}

}  // namespace mrscope
