// Each of these adds one subcommand, and has a file of its own.
#pragma once

#include "core/cli/command_line.hpp"

namespace mrscope {

void add_run_command(Command mrscope);
void add_why_command(Command mrscope);
void add_check_command(Command mrscope);
void add_table_command(Command mrscope);
void add_trace_command(Command mrscope);

}  // namespace mrscope
