#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "core/base/folder.hpp"

namespace reproc {
class process;
}

namespace mrscope {

/// Another program, started with no shell. If it still runs when this goes, it is ended.
class ChildProcess {
 public:
  explicit ChildProcess(const std::vector<std::string>& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// To its standard input.
  void write(Bytes bytes);
  /// Closes its input and waits for it. If it fails, this throws with what it said on stderr.
  void finish(const std::atomic<bool>& cancel);

 private:
  std::string name_;
  TemporaryFolder folder_;
  std::unique_ptr<reproc::process> process_;
};

}  // namespace mrscope
