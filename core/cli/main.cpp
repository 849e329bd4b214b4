#include "core/cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace mrscope;
  return run_command_line(argc, argv, [](Command mrscope) {
    add_run_command(mrscope);
    add_check_command(mrscope);
    add_trace_command(mrscope);
  });
}
