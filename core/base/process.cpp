#include "core/base/process.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

#include "core/base/clock.hpp"
#include "core/base/error.hpp"

namespace mrscope {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<std::int64_t> first_interrupt_ms = 0;

void note_interrupt(int signal) {
  // `timeout` and some launchers pass one Ctrl-C on twice, which is not the user insisting.
  constexpr std::int64_t kSameInterruptMs = 300;
  if (!interrupted) {
    first_interrupt_ms = unix_milliseconds();
    interrupted = true;
  } else if (unix_milliseconds() - first_interrupt_ms > kSameInterruptMs) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, note_interrupt);
  }
  if (std::signal(SIGHUP, note_interrupt) == SIG_IGN) {
    std::signal(SIGHUP, SIG_IGN);  // under nohup, a closed terminal is no reason to stop
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails the write, as a full disk does
  return interrupted;
}

fs::path program_folder() {
#ifdef __APPLE__
  std::string path(PATH_MAX, '\0');
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.c_str()).parent_path();
#else
  return fs::read_symlink("/proc/self/exe").parent_path();
#endif
}

std::vector<fs::path> program_and_libraries() {
  std::vector<fs::path> files;
#ifndef __APPLE__
  files.push_back(fs::read_symlink("/proc/self/exe"));
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    constexpr auto kOfTheSystem = std::to_array<std::string_view>(
        {"ld-", "libc.", "libm.", "libdl.", "librt.", "libpthread.", "libnss_"});
    const fs::path path = library->dlpi_name;
    const auto names_it = [&](auto start) { return path.filename().native().starts_with(start); };
    if (path.has_parent_path() && std::ranges::none_of(kOfTheSystem, names_it)) {
      static_cast<std::vector<fs::path>*>(list)->push_back(path);
    }
    return 0;
  };
  dl_iterate_phdr(add, &files);
#endif
  return files;
}

void replace_process(const fs::path& program, const std::vector<std::string>& args) {
  std::vector<char*> words{const_cast<char*>(program.c_str())};
  for (const std::string& arg : args) {
    words.push_back(const_cast<char*>(arg.c_str()));
  }
  words.push_back(nullptr);
  execv(program.c_str(), words.data());
  throw Error("cannot start {}: {}", program.native(), std::generic_category().message(errno));
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

int core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return CPU_COUNT(&allowed);
  }
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') {
    return std::nullopt;
  }
  return value;
}

void set_environment_variable(const char* name, const std::string& value) {
  setenv(name, value.c_str(), 1);
}

}  // namespace mrscope
