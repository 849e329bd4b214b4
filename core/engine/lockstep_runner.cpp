// A cluster of real threads that tells the same story every time. From one heartbeat to the next,
// every running attempt does one beat of its work, all in parallel. Then they stand still while the
// master hears from them, in the order of their slots. So no decision depends on which thread was
// quicker, and a fault strikes an attempt at the same record in every run.
#include <deque>

#include "core/engine/paced_thread.hpp"
#include "core/engine/thread_runner.hpp"

namespace mrscope {
namespace {

class LockstepRunner final : public Machines {
 public:
  LockstepRunner(Master& master, TaskRunner& tasks, std::int64_t slots, std::int64_t at_once,
                 const std::function<bool()>& keep_going)
      : master_(master), tasks_(tasks), keep_going_(keep_going), cores_(at_once), paces_(slots) {
    master.attach(*this);
    for (Slot slot = 0; slot < slots; ++slot) {
      threads_.emplace_back(tasks, slot, cores_);
    }
  }

  void run() {
    master_.advance_to(0);
    master_.heartbeat();
    for (std::int64_t heartbeat = 1; !master_.outcome(); ++heartbeat) {
      work();
      if (is_cancelled_) {
        return master_.cancel();
      }
      master_.advance_to(static_cast<double>(heartbeat));
      for (Slot slot = 0; slot < std::ssize(threads_); ++slot) {
        hear_from(slot);
      }
      master_.heartbeat();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Pace {
    double beats_earned = 0;
    Clock::duration last_beat{};
  };

  /// An attempt that is four times slower works in one heartbeat of four. It rests through the
  /// others, for as long as its last beat took.
  void work() {
    // A toy job's beats take microseconds, so the noise of waking threads would be all one sees.
    constexpr std::chrono::milliseconds kShortestHeartbeat(1);
    const Clock::time_point start = Clock::now();
    Clock::duration least = kShortestHeartbeat;
    std::vector<PacedThread*> working;
    for (Slot slot = 0; slot < std::ssize(threads_); ++slot) {
      Pace& pace = paces_[slot];
      if (!threads_[slot].has_attempt()) {
        continue;
      }
      pace.beats_earned += 1 / master_.slowness(slot);
      if (pace.beats_earned >= 1 - 1e-9) {
        pace.beats_earned -= 1;
        working.emplace_back(&threads_[slot])->start_beat();
      } else {
        least = std::max(least, pace.last_beat);
      }
    }
    for (PacedThread* const thread : working) {
      while (!thread->await_beat(kWatchEvery)) {
        watch();
      }
    }
    do {
      std::this_thread::sleep_until(std::min(start + least, Clock::now() + kWatchEvery));
      watch();
    } while (Clock::now() < start + least && !is_cancelled_);
  }

  void watch() {
    if (Clock::now() >= last_watch_ + kWatchEvery) {
      last_watch_ = Clock::now();
      is_cancelled_ = is_cancelled_ || !keep_going_();
    }
    if (is_cancelled_) {
      std::ranges::for_each(threads_, &PacedThread::interrupt);
    }
  }

  void hear_from(Slot slot) {
    PacedThread& thread = threads_[slot];
    PacedThread::Beat beat = thread.take_beat();
    if (beat.duration.count() > 0) {
      paces_[slot].last_beat = beat.duration;
    }
    if (!beat.fetched.empty()) {
      master_.fetched(slot, std::move(beat.fetched));
    }
    if (!beat.not_fetched.empty()) {
      master_.fetch_failed(slot, beat.not_fetched);
    }
    if (beat.ended_copy) {
      master_.copied(slot);
    }
    if (thread.has_ended()) {
      master_.ended(slot, thread.finish());
    }
  }

  void launch(const event::Attempt& attempt) override {
    threads_[attempt.thread].assign({attempt.task, attempt.attempt});
    paces_[attempt.thread] = {};
  }

  std::optional<Report> halt(Slot slot, event::Outcome /*outcome*/) override {
    Report report = threads_[slot].finish();
    if (report.outcome == event::Outcome::kSucceeded) {
      tasks_.discard(slot);  // it finished, but too late
    }
    return report;
  }

  void commit(Slot slot) override { tasks_.commit(slot); }
  float progress(Slot slot) const override { return threads_[slot].progress(); }
  void destroy_output(std::int64_t map) override { tasks_.destroy_output(map); }
  void withdraw_output(std::int64_t map) override { tasks_.withdraw_output(map); }

  Master& master_;
  TaskRunner& tasks_;
  const std::function<bool()>& keep_going_;
  Clock::time_point last_watch_ = Clock::now();
  bool is_cancelled_ = false;
  std::counting_semaphore<> cores_;
  std::vector<Pace> paces_;  // by slot
  std::deque<PacedThread> threads_;
};

}  // namespace

void run_in_lockstep(Master& master, TaskRunner& tasks, std::int64_t slots, std::int64_t at_once,
                     const std::function<bool()>& keep_going) {
  LockstepRunner(master, tasks, slots, at_once, keep_going).run();
}

}  // namespace mrscope
