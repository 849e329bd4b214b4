#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace mrscope {

/// The file that a shell would run for `name`, looked for in the folders of `search_path`.
std::optional<fs::path> find_program(const std::string& name, std::string_view search_path);
bool is_runnable(const fs::path& file);

/// Another program, started with no shell. When it ends, or this goes, all that it started is
/// ended too. That takes a process group of its own, which reproc cannot give it.
class ChildProcess {
 public:
  struct Options {
    /// Empty means the current one.
    fs::path folder;
    /// Added to this process's own.
    std::map<std::string, std::string> environment;
    /// How long it gets to tidy up when it is ended early.
    int grace_ms = 3000;
  };
  using Listener = std::function<void(Bytes)>;

  ChildProcess(const std::vector<std::string>& command, const Options& options);
  explicit ChildProcess(const std::vector<std::string>& command) : ChildProcess(command, {{}}) {}
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Waits a moment at most, then writes what fits of `input`, which it shortens, and hands on what
  /// the child has written. Doing both at once is why two full pipes cannot wait for each other.
  /// False once the child has ended and all that it wrote is handed on.
  bool exchange(Bytes& input, const Listener& on_output, const Listener& on_errors);
  void close_input() { input_.write.close(); }
  /// Written to it, and not read by it yet.
  std::size_t unread_bytes() const;
  /// Once it has ended: its exit status, or minus the signal that ended it.
  int status() const { return *status_; }

  // For a child whose output is of no interest. If it fails, these throw with what it said.
  void write(Bytes bytes);
  void finish(const std::atomic<bool>& cancel);

 private:
  struct End {
    End() = default;
    End(const End&) = delete;
    End& operator=(const End&) = delete;
    ~End() { close(); }
    void close();
    int descriptor = -1;
  };
  struct Pipe {
    void open();
    End read;
    End write;
  };

  /// False if there was nothing to read.
  bool read_from(End& end, const Listener& listener);
  bool has_ended();
  void end_group();
  bool exchange_quietly(Bytes& input);

  std::string name_;
  int grace_ms_;
  int id_ = 0;
  std::optional<int> status_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  std::vector<char> piece_;
  std::string complaint_;
};

/// "exited with status 2", or "was ended by signal 11 (Segmentation fault)".
std::string describe_status(int status);

}  // namespace mrscope
