// The built mrscope, started as a user starts it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace reproc {
class process;  // NOLINT(readability-identifier-naming)
}

namespace mrscope::test {

using Arguments = std::vector<std::string>;

struct Ended {
  /// 128 plus the signal's number, if one ended it.
  int status = 0;
  std::string out;
  std::string err;
};

class Program {
 public:
  /// Starts it in `folder`. `prelude` is for the shell that starts it, such as "ulimit -f 8".
  Program(const fs::path& folder, const Arguments& arguments, const std::string& prelude = ":");
  /// Kills it if it still runs.
  ~Program();

  void send(int signal);
  Ended wait();

 private:
  std::unique_ptr<reproc::process> process_;
};

inline Ended run_program(const fs::path& folder, const Arguments& arguments,
                         const std::string& prelude = ":") {
  return Program(folder, arguments, prelude).wait();
}

}  // namespace mrscope::test
