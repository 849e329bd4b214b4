#pragma once

#include <atomic>
#include <expected>
#include <functional>
#include <list>
#include <optional>
#include <thread>

#include "core/engine/run_job.hpp"

namespace mrscope::gui {

/// Slow work on a thread of its own, so that the window never waits. Starting new work cancels the
/// old, which ends in its own time and is not heard of again.
template <class Result>
class Background {
 public:
  using Outcome = std::expected<Result, std::string>;

  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { cancel(); }

  void start(std::function<Result(const std::atomic<bool>& cancel)> work) {
    cancel();
    Task& task = tasks_.emplace_back();
    task.thread = std::jthread([&task, work = std::move(work)] {
      try {
        task.outcome.emplace(work(task.cancel));
      } catch (...) {
        task.outcome.emplace(std::unexpect, describe_failure(std::current_exception()));
      }
      task.is_done = true;
      task.is_done.notify_all();
    });
  }

  void cancel() {
    if (!tasks_.empty()) {
      tasks_.back().cancel = true;
    }
  }

  bool is_busy() const { return !tasks_.empty() && !tasks_.back().cancel; }

  void wait() const {
    if (is_busy()) {
      tasks_.back().is_done.wait(false);
    }
  }

  /// What the work came to, once.
  std::optional<Outcome> take() {
    std::optional<Outcome> outcome;
    if (is_busy() && tasks_.back().is_done) {
      outcome = std::move(tasks_.back().outcome);
      cancel();
    }
    tasks_.remove_if([](const Task& task) { return task.is_done && task.cancel; });
    return outcome;
  }

 private:
  struct Task {
    std::atomic<bool> cancel = false;
    std::atomic<bool> is_done = false;
    std::optional<Outcome> outcome;
    std::jthread thread;  // last, so that it is joined before the rest goes
  };

  std::list<Task> tasks_;
};

}  // namespace mrscope::gui
