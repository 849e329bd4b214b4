// The test program's own write, fsync, rename and remove stand in front of the system's, so the
// store is tested as it ships, with no hook in it.
#pragma once

#include <cstdint>
#include <functional>

namespace mrscope::test {

enum class Fault : std::uint8_t {
  kKill,      // the process is killed; within a write, after half of its bytes
  kDiskFull,  // this write, sync or rename fails for lack of space, and so do all later ones
};

enum class Ending : std::uint8_t {
  kNoFault,  // the work took fewer calls
  kKilled,
  kFailed,
  kSucceeded,  // in spite of the fault
  kCrashed,
};

/// Runs `work` in a child process, with a fault at its call number `call`, counted from 0. The work
/// returns whether it succeeded, or throws.
Ending run_with_fault(Fault fault, int call, const std::function<bool()>& work);

}  // namespace mrscope::test
