#include "core/engine/thread_runner.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace mrscope {
namespace {

class ThreadRunner final : public Machines {
 public:
  ThreadRunner(Master& master, TaskRunner& tasks, std::int64_t slots)
      : master_(master), tasks_(tasks), slots_(slots) {
    master.attach(*this);
  }

  void run(const std::function<bool()>& keep_going) {
    std::vector<std::jthread> threads;
    for (Slot slot = 0; slot < std::ssize(slots_); ++slot) {
      threads.emplace_back([this, slot](const std::stop_token& leave) { serve(slot, leave); });
    }
    std::unique_lock lock(mutex_);
    master_.heartbeat();
    while (!ended_.wait_for(lock, kWatchEvery, [&] { return master_.outcome().has_value(); })) {
      if (!keep_going()) {
        master_.cancel();
      }
    }
  }

 private:
  struct SlotState {
    std::optional<event::OfTask> next;
    std::atomic<bool> stop = false;
    std::condition_variable_any wake;
  };

  void serve(Slot slot, const std::stop_token& leave) {
    SlotState& state = slots_[slot];
    std::unique_lock lock(mutex_);
    while (state.wake.wait(lock, leave, [&] { return state.next.has_value(); })) {
      const event::OfTask attempt = std::exchange(state.next, std::nullopt).value();
      lock.unlock();
      Report report = tasks_.run(attempt, slot, state.stop);
      lock.lock();
      master_.ended(slot, std::move(report));
      master_.heartbeat();
      if (master_.outcome()) {
        ended_.notify_one();
      }
    }
  }

  void launch(const event::Attempt& attempt) override {
    SlotState& state = slots_[attempt.thread];
    state.next = event::OfTask{attempt.task, attempt.attempt};
    state.stop = false;
    state.wake.notify_one();
  }

  std::optional<Report> halt(Slot slot, event::Outcome /*outcome*/) override {
    slots_[slot].stop = true;
    return std::nullopt;
  }

  void commit(Slot slot) override { tasks_.commit(slot); }

  std::mutex mutex_;  // guards all below, but for running a task
  Master& master_;
  TaskRunner& tasks_;
  std::vector<SlotState> slots_;
  std::condition_variable ended_;
};

}  // namespace

void run_on_threads(Master& master, TaskRunner& tasks, std::int64_t slots,
                    const std::function<bool()>& keep_going) {
  ThreadRunner(master, tasks, slots).run(keep_going);
}

}  // namespace mrscope
