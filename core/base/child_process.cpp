#include "core/base/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <ranges>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it

namespace mrscope {
namespace {

constexpr int kPipeBytes = 256 * kKiB;

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    if (!added.contains(std::string(text.substr(0, text.find('='))))) {
      entries.emplace_back(text);
    }
  }
  for (const auto& [name, value] : added) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts a program as the leader of a new process group. Returns its id, or minus the error.
[[gnu::noinline]] int spawn(const char* program, char* const* words, char* const* environment,
                            const char* folder, const std::array<int, 3>& streams) {
  volatile int problem = 0;
  // Unlike fork, this does not copy the sort buffers. The child makes system calls only.
  const int id = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (id == 0) {
    if (setpgid(0, 0) == 0 && dup2(streams[0], 0) == 0 && dup2(streams[1], 1) == 1 &&
        dup2(streams[2], 2) == 2 && (*folder == '\0' || chdir(folder) == 0)) {
      execve(program, words, environment);
    }
    problem = errno;
    _exit(127);
  }
  if (id < 0) {
    return -errno;
  }
  if (problem != 0) {
    waitpid(id, nullptr, 0);
    return -problem;
  }
  return id;
}

}  // namespace

bool is_runnable(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_program(const std::string& name, std::string_view search_path) {
  for (const auto folder : search_path | std::views::split(':')) {
    const fs::path file = fs::path(std::string_view(folder)) / name;
    if (!folder.empty() && is_runnable(file)) {
      return fs::absolute(file);
    }
  }
  return std::nullopt;
}

std::string describe_status(int status) {
  return status >= 0 ? fmt::format("exited with status {}", status)
                     : fmt::format("was ended by signal {} ({})", -status, strsignal(-status));
}

void ChildProcess::End::close() {
  if (descriptor >= 0) {
    ::close(std::exchange(descriptor, -1));
  }
}

void ChildProcess::Pipe::open() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw Error("cannot open a pipe: {}", std::generic_category().message(errno));
  }
  read.descriptor = ends[0];
  write.descriptor = ends[1];
  for (const int end : ends) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
  }
#ifdef F_SETPIPE_SZ
  fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
#endif
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const Options& options)
    : name_(fs::path(command.front()).filename()), grace_ms_(options.grace_ms), piece_(kPipeBytes) {
  const std::optional<fs::path> program =
      command.front().contains('/')
          ? command.front()
          : find_program(command.front(), environment_variable("PATH").value_or(""));
  const std::vector<std::string> environment = environment_with(options.environment);

  // A child that another thread starts must not get these pipes before they are marked as ours.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  for (Pipe* const pipe : {&input_, &output_, &errors_}) {
    pipe->open();
  }
  id_ = program
            ? spawn(program->c_str(), pointers_to(command).data(), pointers_to(environment).data(),
                    options.folder.c_str(),
                    {input_.read.descriptor, output_.write.descriptor, errors_.write.descriptor})
            : -ENOENT;
  if (id_ < 0) {
    throw Error("cannot start {}: {}", name_, std::generic_category().message(-id_));
  }
  // The child's end of its input stays open here too, so that a write never raises SIGPIPE.
  output_.write.close();
  errors_.write.close();
  for (const End* const end : {&input_.write, &output_.read, &errors_.read}) {
    fcntl(end->descriptor, F_SETFL, O_NONBLOCK);
  }
}

ChildProcess::~ChildProcess() {
  if (!status_ && grace_ms_ > 0) {
    kill(-id_, SIGTERM);
    close_input();
    for (int waited = 0; waited < grace_ms_ && !has_ended(); ++waited) {
      poll(nullptr, 0, 1);
    }
  }
  if (!status_) {
    end_group();
  }
}

bool ChildProcess::has_ended() {
  // The child is left uncollected, so that its id cannot pass to another process just yet.
  siginfo_t info{};
  if (!status_ &&
      (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0)) {
    end_group();
  }
  return status_.has_value();
}

void ChildProcess::end_group() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);  // it may have left its group
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  status_ = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

bool ChildProcess::read_from(End& end, const Listener& listener) {
  const ssize_t size = end.descriptor < 0 ? -1 : read(end.descriptor, piece_.data(), piece_.size());
  if (size == 0) {
    end.close();
  } else if (size > 0) {
    listener({piece_.data(), static_cast<std::size_t>(size)});
  }
  return size > 0;
}

bool ChildProcess::exchange(Bytes& input, const Listener& on_output, const Listener& on_errors) {
  constexpr int kMomentMs = 20;
  const bool was_over = has_ended();
  std::array<pollfd, 3> ends{{{input.empty() ? -1 : input_.write.descriptor, POLLOUT},
                              {output_.read.descriptor, POLLIN},
                              {errors_.read.descriptor, POLLIN}}};
  const bool is_ending = ends[1].fd < 0 && ends[2].fd < 0;
  poll(ends.data(), ends.size(), was_over ? 0 : is_ending ? 1 : kMomentMs);
  const ssize_t written = (ends[0].revents & POLLOUT) == 0
                              ? 0
                              : ::write(input_.write.descriptor, input.data(), input.size());
  input.remove_prefix(std::max<ssize_t>(written, 0));
  const bool had_output = read_from(output_.read, on_output);
  const bool had_errors = read_from(errors_.read, on_errors);
  return !was_over || had_output || had_errors;
}

std::size_t ChildProcess::unread_bytes() const {
  int bytes = 0;
  ioctl(input_.read.descriptor, FIONREAD, &bytes);
  return bytes;
}

bool ChildProcess::exchange_quietly(Bytes& input) {
  constexpr std::size_t kLongestComplaint = 2000;
  const bool runs = exchange(
      input, [](Bytes /*ignored*/) {},
      [&](Bytes said) { complaint_ += said.substr(0, kLongestComplaint - complaint_.size()); });
  if (!runs && status() != 0) {
    throw Error("{} failed: {}", name_, trimmed(complaint_));
  }
  return runs;
}

void ChildProcess::write(Bytes bytes) {
  while (!bytes.empty()) {
    if (!exchange_quietly(bytes)) {
      throw Error("{} stopped reading its input", name_);
    }
  }
}

void ChildProcess::finish(const std::atomic<bool>& cancel) {
  close_input();
  for (Bytes nothing; exchange_quietly(nothing);) {
    if (cancel) {
      throw Error("{} was interrupted", name_);
    }
  }
}

}  // namespace mrscope
