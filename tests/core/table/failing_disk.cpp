#include "tests/core/table/failing_disk.hpp"

#ifdef __linux__

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>

namespace {

using mrscope::test::Fault;

// Only ever set in a child.
bool is_armed = false;
Fault armed_fault{};
std::atomic<int> calls_left = 0;

bool is_due() { return is_armed && calls_left-- <= 0; }

int strike() {
  if (armed_fault == Fault::kKill) {
    raise(SIGKILL);
  }
  errno = ENOSPC;
  return -1;
}

template <class Function>
Function* system_call(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t write(int descriptor, const void* bytes, size_t size) {
  static const auto real = system_call(write, "write");
  if (is_due()) {
    real(descriptor, bytes, size / 2);
    return strike();
  }
  return real(descriptor, bytes, size);
}

extern "C" int fsync(int descriptor) {
  static const auto real = system_call(fsync, "fsync");
  if (is_due()) {
    return strike();
  }
  return is_armed ? 0 : real(descriptor);  // a kill loses nothing that was written, so do not wait
}

extern "C" int rename(const char* from, const char* to) noexcept {
  static const auto real = system_call(rename, "rename");
  return is_due() ? strike() : real(from, to);
}

extern "C" int remove(const char* path) noexcept {
  static const auto real = system_call(remove, "remove");
  return armed_fault == Fault::kKill && is_due() ? strike() : real(path);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace mrscope::test {

Ending run_with_fault(Fault fault, int call, const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    armed_fault = fault;
    calls_left = call;
    is_armed = true;
    Ending ending{};
    try {
      ending = work() ? Ending::kSucceeded : Ending::kFailed;
    } catch (const std::exception&) {
      ending = Ending::kFailed;
    }
    _exit(static_cast<int>(calls_left >= 0 && ending == Ending::kSucceeded ? Ending::kNoFault
                                                                           : ending));
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGKILL ? Ending::kKilled : Ending::kCrashed;
  }
  return static_cast<Ending>(WEXITSTATUS(status));
}

}  // namespace mrscope::test

#endif
