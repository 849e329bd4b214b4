#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/job/job.hpp"
#include "core/trace/call_block.hpp"
#include "core/trace/recorder.hpp"

namespace mrscope {

/// The text that names the reduce call of a key. It may lie in `scratch`.
Bytes group_text(const Job& job, Bytes key, Buffer<char>& scratch);

/// Records every call of one reducer, and keeps an eye out for the heaviest.
class CallRecorder {
 public:
  CallRecorder(Recorder& recorder, const Job& job, TaskId task);

  /// A call has just ended.
  void add(Bytes key, std::int64_t values, std::int64_t outputs);
  void finish();

 private:
  struct Heavy {
    std::int64_t call;
    std::string key;
    std::int64_t values;
  };

  Recorder& recorder_;
  const Job& job_;
  TaskId task_;
  std::optional<CallBlockWriter> blocks_;
  Buffer<char> text_;
  std::int64_t calls_ = 0;
  std::vector<Heavy> heaviest_;  // heaviest first
};

}  // namespace mrscope
