#include "core/cli/commands.hpp"
#include "core/cli/window_commands.hpp"

int main(int argc, char** argv) {
  using namespace mrscope;
  const auto hand_over = [&](const WindowArguments& /*checked*/) -> ExitStatus {
    start_window_program({argv + 1, argv + argc});
  };
  return run_command_line(argc, argv, [&](Command mrscope) {
    add_run_command(mrscope);
    add_stream_command(mrscope);
    add_submit_command(mrscope, {argv + 1, argv + argc});
    add_task_command(mrscope);
    add_new_command(mrscope);
    add_shake_command(mrscope);
    add_simulate_command(mrscope);
    add_window_commands(mrscope, hand_over, hand_over);
    add_why_command(mrscope);
    add_check_command(mrscope);
    add_lessons_command(mrscope);
    add_table_command(mrscope);
    add_trace_command(mrscope);
  });
}
