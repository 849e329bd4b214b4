#pragma once

#include "core/trace/chunks.hpp"
#include "core/trace/events.hpp"

namespace mrscope {

/// One thread's way into the trace. Events gather in its own buffer, with no lock and no
/// formatting, and go to the file a chunk at a time. In a chunk, each is a tag, a length and its
/// fields.
class Recorder {
 public:
  /// Without `chunks`, it records nothing and only tells the time.
  Recorder(ChunkWriter* chunks, Stopwatch job_clock) : chunks_(chunks), clock_(job_clock) {}

  Nanos now() const { return clock_.elapsed(); }
  /// The start of an event of `task` that began at `start` and ends now.
  event::Timed since(TaskId task, Nanos start) const { return {{task}, start, now()}; }

  /// From now on, the events of a task are this attempt's, unless they name a later one.
  void begin_attempt(std::int64_t attempt) { attempt_ = attempt; }
  std::int64_t attempt() const { return attempt_; }

  void record(event::Event event);
  void flush();

  ChunkWriter* chunks() const { return chunks_; }

 private:
  ChunkWriter* chunks_;
  Stopwatch clock_;
  std::int64_t attempt_ = 0;
  Buffer<char> events_;
  Buffer<char> fields_;
};

}  // namespace mrscope
