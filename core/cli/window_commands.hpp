// `view` and `render`. Both programs declare them from here: mrscope to check the flags and give
// help with no GL, and mrscope-gui to carry them out.
#pragma once

#include "core/cli/command_line.hpp"

namespace mrscope {

/// Text that is empty was not given.
struct WindowArguments {
  std::string source;
  std::string view;
  std::string step;
  std::string key;
  std::string size;
  std::string theme;
  std::string language;
  std::string clock;
  std::string pin;
  std::string round;
  std::string stop;
  bool trust = false;
  bool java = false;
  // Only for `view`:
  std::vector<std::string> inputs;
  std::string encoding;
  // Only for `render`:
  std::string output;
  std::string speed;
  bool bare = false;
};

using WindowAction = std::function<ExitStatus(const WindowArguments&)>;

void add_window_commands(Command mrscope, const WindowAction& view, const WindowAction& render);

/// Becomes mrscope-gui, with the same command line.
[[noreturn]] ExitStatus start_window_program(const std::vector<std::string>& words);

}  // namespace mrscope
