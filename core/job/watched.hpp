#pragma once

#include "core/job/records.hpp"

namespace mrscope {

/// Passes records on, and shows each to a function first.
class WatchedSource final : public RunSource {
 public:
  WatchedSource(RunSource& source, std::function<void(const Record&)> watch)
      : source_(source), watch_(std::move(watch)) {}

  bool next(Run& run) override {
    if (!source_.next(run)) {
      return false;
    }
    for (std::int64_t copy = 0; copy < run.copies; ++copy) {
      watch_({run.key, run.value});
    }
    return true;
  }

 private:
  RunSource& source_;
  std::function<void(const Record&)> watch_;
};

/// The same for records that are written.
class WatchedSink final : public RecordSink {
 public:
  WatchedSink(RecordSink& sink, std::function<void(const Record&)> watch)
      : sink_(sink), watch_(std::move(watch)) {}

  void write(std::span<const Record> records) override {
    std::ranges::for_each(records, std::ref(watch_));
    sink_.write(records);
  }

 private:
  RecordSink& sink_;
  std::function<void(const Record&)> watch_;
};

}  // namespace mrscope
