// The write-ahead log. A Put is appended here before it goes to the memstore, so that it can be
// read back after a crash. Each record is:
//
//   | length | checksum of length | sequence, timestamp, row, Put | checksum of those |
//       4              4                     `length` bytes                  4
//
// The length has a checksum of its own to tell two things apart. A log that stops within its last
// record was cut off by a crash, which is expected. One whose checksums do not match is damaged.
#pragma once

#include <functional>

#include "core/table/put_cells.hpp"

namespace mrscope {

class LogWriter {
 public:
  explicit LogWriter(const fs::path& path) : file_(File::create(path)) {}

  /// Returns the bytes that it takes. Edits gather in memory, and are written many at a time.
  std::int64_t append(const Edit& edit);
  /// After this, all that was appended outlasts the process.
  void flush();
  /// And after this, a power cut.
  void sync();
  std::int64_t size() const { return file_.size() + std::ssize(pending_); }

 private:
  File file_;
  Buffer<char> pending_;
};

/// Visits a log's whole records, in order. An edit's views last for its call.
void read_log(const fs::path& path, const std::function<void(const Edit&)>& visit);

}  // namespace mrscope
