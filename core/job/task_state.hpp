#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace mrscope {

/// What a task printed. Of a long log, only the start and the end are kept.
class TaskLog {
 public:
  void append(std::string_view text);
  std::string text() const;

 private:
  std::string start_;
  std::string end_;
  std::int64_t bytes_ = 0;
};

/// What the mapper and the combiners of one attempt share. Code that runs in another process needs
/// it, to tell that process where it stands and to end it in time.
struct TaskState {
  bool is_map = true;
  std::int64_t index = 0;
  std::int64_t attempt = 0;
  /// Whether single records are being recorded.
  bool is_watched = false;
  const std::atomic<bool>* stop = nullptr;

  // Of a map:
  std::string input_name;
  std::int64_t split_start = 0;
  std::int64_t split_length = 0;
  /// The number, from 1, of the file's line at an offset. It reads the file, so it is for errors.
  std::function<std::int64_t(std::int64_t offset)> line_at;

  TaskLog log;
  /// Anything that the job's code wants to last as long as the attempt.
  std::shared_ptr<void> kept;
};

}  // namespace mrscope
