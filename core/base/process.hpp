#pragma once

#include <atomic>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace mrscope {

/// From this call on, Ctrl-C or a request to terminate sets the returned flag instead of ending
/// the process, so that work can be put away first. A second Ctrl-C ends it at once.
const std::atomic<bool>& catch_interrupts();

/// The folder of the running program.
fs::path program_folder();

/// The running program's file, and then the shared libraries that it has loaded, apart from the C
/// library, which every Linux has. On any other system, nothing.
std::vector<fs::path> program_and_libraries();

/// Becomes another program. Returns only by throwing.
[[noreturn]] void replace_process(const fs::path& program, const std::vector<std::string>& args);

bool is_terminal(std::FILE* stream);

/// The cores that this process may use.
int core_count();

/// Empty counts as not set.
std::optional<std::string> environment_variable(const char* name);
void set_environment_variable(const char* name, const std::string& value);

}  // namespace mrscope
