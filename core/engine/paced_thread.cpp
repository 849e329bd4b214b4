#include "core/engine/paced_thread.hpp"

namespace mrscope {
namespace {

// Where beats end, in Hadoop's measure of progress: a map is two thirds mapping and one third
// sorting, and a reducer is equal thirds of copy, sort and reduce.
constexpr std::array kMapMarks{1.0F / 6, 2.0F / 6, 3.0F / 6, 4.0F / 6, 5.0F / 6};
constexpr std::array kReduceMarks{1.0F / 3, 6.0F / 9, 7.0F / 9, 8.0F / 9};

}  // namespace

PacedThread::PacedThread(TaskRunner& tasks, Slot slot, std::counting_semaphore<>& cores)
    : tasks_(tasks), slot_(slot), cores_(cores), thread_([this] { serve(); }) {}

PacedThread::~PacedThread() {
  if (has_attempt()) {
    finish();
  }
  start_beat();  // with no attempt, the thread leaves
}

void PacedThread::assign(event::OfTask attempt) {
  attempt_ = attempt;
  progress_ = 0;
  marks_passed_ = 0;
  stop_ = false;
}

Report PacedThread::finish() {
  if (!has_ended()) {
    interrupt();
    start_beat();
    done_.acquire();
  }
  attempt_.reset();
  beat_ = {};
  return std::exchange(report_, std::nullopt).value();
}

void PacedThread::serve() {
  for (begin_beat(); attempt_; begin_beat()) {
    report_ = tasks_.run(*attempt_, slot_, stop_, this);
    end_beat();
  }
  cores_.release();
}

void PacedThread::begin_beat() {
  go_.acquire();
  cores_.acquire();
  beat_clock_ = {};
}

void PacedThread::end_beat() {
  beat_.duration = std::chrono::nanoseconds(beat_clock_.elapsed());
  cores_.release();
  done_.release();
}

void PacedThread::reach(float progress) {
  const bool is_map = attempt_->task.is_map();
  const auto marks = is_map ? std::span<const float>(kMapMarks) : kReduceMarks;
  while (marks_passed_ < marks.size() && progress >= marks[marks_passed_] - 1e-7F) {
    beat_.ended_copy = !is_map && marks_passed_ == 0;
    wait(marks[marks_passed_++]);
  }
}

void PacedThread::wait(float progress) {
  if (!stop_) {
    progress_ = progress;
    end_beat();
    begin_beat();
  }
  if (stop_) {
    throw TaskKilled();
  }
}

void PacedThread::tried_fetch(std::int64_t map, bool succeeded) {
  (succeeded ? beat_.fetched : beat_.not_fetched).push_back(map);
}

}  // namespace mrscope
