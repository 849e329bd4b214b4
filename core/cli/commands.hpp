// Each of these adds one subcommand, and has a file of its own.
#pragma once

#include <span>

#include "core/cli/command_line.hpp"

namespace mrscope {

struct Job;

void add_run_command(Command mrscope);
void add_stream_command(Command mrscope);
/// Which flags it has depends on the `words` that were given.
void add_submit_command(Command mrscope, std::span<const char* const> words);
void add_task_command(Command mrscope);
void add_shake_command(Command mrscope);
void add_new_command(Command mrscope);
void add_simulate_command(Command mrscope);
void add_why_command(Command mrscope);
void add_check_command(Command mrscope);
void add_lessons_command(Command mrscope);
void add_table_command(Command mrscope);
void add_trace_command(Command mrscope);

// What some of them share:

/// Takes IN... OUT into the settings.
void take_paths(Settings& settings, const std::vector<std::string>& paths);
/// Runs a job with a progress bar, and prints the summary.
ExitStatus run_and_report(const Job& job, const Settings& settings);
/// Hadoop Streaming's flags, and those of `run`.
void add_streaming_flags(Command command, Settings& into);
/// The flag for files that tasks open, under this name.
void add_side_files_flag(Command command, const std::string& name, Settings& into);

}  // namespace mrscope
