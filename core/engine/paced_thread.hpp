#pragma once

#include <semaphore>
#include <thread>

#include "core/engine/task_runner.hpp"

namespace mrscope {

/// One slot of a cluster: a thread that runs an attempt a beat at a time, and stands still between.
/// A map takes six beats. A reducer takes one for each round of fetches, and then four.
///
/// All that is public is for the thread that drives it, and only while no beat is under way.
class PacedThread final : private Pacer {
 public:
  /// A beat holds one of `cores` while it works.
  PacedThread(TaskRunner& tasks, Slot slot, std::counting_semaphore<>& cores);
  ~PacedThread() override;

  void assign(event::OfTask attempt);
  bool has_attempt() const { return attempt_.has_value(); }

  void start_beat() { go_.release(); }
  /// False if the beat has not ended within `patience`.
  bool await_beat(std::chrono::milliseconds patience) { return done_.try_acquire_for(patience); }
  /// Also during a beat, which it then ends soon.
  void interrupt() { stop_ = true; }

  float progress() const { return progress_; }
  bool has_ended() const { return report_.has_value(); }
  /// Stops the attempt where it stands, if it has not ended, and frees the slot.
  Report finish();

  /// What happened in the last beat.
  struct Beat {
    std::chrono::nanoseconds duration{};
    std::vector<std::int64_t> fetched;
    std::vector<std::int64_t> not_fetched;
    bool ended_copy = false;
  };
  Beat take_beat() { return std::exchange(beat_, {}); }

 private:
  void serve();
  void begin_beat();
  void end_beat();

  void reach(float progress) override;
  void wait(float progress) override;
  void tried_fetch(std::int64_t map, bool succeeded) override;

  TaskRunner& tasks_;
  Slot slot_;
  std::counting_semaphore<>& cores_;
  std::optional<event::OfTask> attempt_;
  std::optional<Report> report_;
  float progress_ = 0;
  std::size_t marks_passed_ = 0;
  Beat beat_;
  Stopwatch beat_clock_;
  std::atomic<bool> stop_ = false;
  std::binary_semaphore go_{0};
  std::binary_semaphore done_{0};
  std::jthread thread_;  // last, so that it starts when the rest is ready
};

}  // namespace mrscope
