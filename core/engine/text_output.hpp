#pragma once

#include "core/base/file.hpp"
#include "core/shuffle/task_scope.hpp"

namespace mrscope {

/// A part file that an attempt has written.
struct PartFile {
  std::string name;
  std::int64_t records = 0;
  std::int64_t bytes = 0;
};

/// part-m-00000 or part-r-00000
std::string part_name(TaskId task);

/// Takes a task's output, and makes its part of the result.
class PartOutput : public RecordSink {
 public:
  virtual PartFile finish() = 0;
};

/// Hadoop's TextOutputFormat: key, TAB, value, LF.
class TextOutput final : public PartOutput {
 public:
  /// Writes the task's part-m-00000 or part-r-00000 into `folder`, which it makes.
  TextOutput(const TaskScope& scope, const fs::path& folder);

  void write(std::span<const Record> records) override;
  PartFile finish() override;

 private:
  void flush();

  const TaskScope& scope_;
  RecordType type_;
  Bytes separator_;
  File file_;
  Buffer<char> pending_;
  std::int64_t records_ = 0;
};

}  // namespace mrscope
