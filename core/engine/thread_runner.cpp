#include "core/engine/thread_runner.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace mrscope {
namespace {

class ThreadRunner {
 public:
  ThreadRunner(const std::vector<TaskId>& tasks, std::size_t threads, const TaskWork& work)
      : work_(work), scheduler_(tasks, threads), slots_(threads) {}

  bool run() {
    constexpr std::chrono::milliseconds kWatchEvery(50);
    std::vector<std::jthread> threads;
    for (Scheduler::Slot slot = 0; slot < slots_.size(); ++slot) {
      threads.emplace_back([this, slot](const std::stop_token& leave) { serve(slot, leave); });
    }
    std::unique_lock lock(mutex_);
    tell(Scheduler::JobSubmitted{});
    while (!ended_.wait_for(lock, kWatchEvery, [&] { return succeeded_.has_value(); })) {
      if (!work_.keep_going()) {
        tell(Scheduler::JobCancelled{});
      }
    }
    if (commit_failure_) {
      std::rethrow_exception(commit_failure_);
    }
    return succeeded_ == true;
  }

 private:
  struct SlotState {
    std::optional<TaskId> next;
    std::atomic<bool> stop = false;
    std::condition_variable_any wake;
  };

  void serve(Scheduler::Slot slot, const std::stop_token& leave) {
    SlotState& state = slots_[slot];
    std::unique_lock lock(mutex_);
    while (state.wake.wait(lock, leave, [&] { return state.next.has_value(); })) {
      const TaskId task = std::exchange(state.next, std::nullopt).value();
      lock.unlock();
      const event::Outcome outcome = work_.run(task, slot, state.stop);
      lock.lock();
      tell(Scheduler::AttemptEnded{slot, outcome});
      if (commit_failure_) {
        tell(Scheduler::JobCancelled{});
      }
    }
  }

  /// The mutex is held.
  void tell(const Scheduler::Event& event) {
    using enum Scheduler::Command::Kind;
    for (const auto [kind, task, slot] : scheduler_.on(event)) {
      switch (kind) {
        case kLaunch:
          slots_[slot].next = task;
          slots_[slot].stop = false;
          slots_[slot].wake.notify_one();
          break;
        case kKill:
          slots_[slot].stop = true;
          break;
        case kCommitTask:
          commit(task, slot);
          break;
        case kCommitJob:
        case kAbortJob:
          succeeded_ = kind == kCommitJob;
          ended_.notify_one();
          break;
      }
    }
  }

  void commit(TaskId task, Scheduler::Slot slot) {
    try {
      work_.commit(task, slot);
    } catch (...) {
      commit_failure_ = std::current_exception();
    }
  }

  const TaskWork& work_;
  std::mutex mutex_;  // guards all below
  Scheduler scheduler_;
  std::vector<SlotState> slots_;
  std::condition_variable ended_;
  std::optional<bool> succeeded_;
  std::exception_ptr commit_failure_;
};

}  // namespace

bool run_on_threads(const std::vector<TaskId>& tasks, std::size_t threads, const TaskWork& work) {
  return ThreadRunner(tasks, threads, work).run();
}

}  // namespace mrscope
