// Backup attempts, by the rule of Hadoop's DefaultSpeculator. A job is as slow as its slowest task,
// so when nothing else waits for a slot, a straggler is raced by a copy that starts from nothing.
#pragma once

#include <cstdint>

namespace mrscope {

/// For the tasks of one kind. Times are in seconds.
class Speculator {
 public:
  explicit Speculator(std::int64_t tasks) : tasks_(tasks) {}

  void saw_finish(double duration) {
    ++finished_;
    total_duration_ += duration;
  }

  /// Whether enough tasks have finished to tell what is slow, and not too many backups run.
  bool may_back_up(std::int64_t running, std::int64_t running_backups) const;

  /// How much sooner a copy would end than an attempt that keeps its pace.
  double gain(double now, double start, float progress) const;

 private:
  std::int64_t tasks_;
  std::int64_t finished_ = 0;
  double total_duration_ = 0;
};

}  // namespace mrscope
