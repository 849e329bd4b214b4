#include "gui/platform/launch.hpp"

int main(int argc, char** argv) {
  using namespace mrscope;
  return run_command_line(
      argc, argv, [](Command mrscope) { add_window_commands(mrscope, gui::view, gui::render); });
}
