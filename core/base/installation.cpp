#include "core/base/installation.hpp"

#include "core/base/child_process.hpp"
#include "core/base/process.hpp"

namespace mrscope {

fs::path shared_file(std::string_view name) {
  return program_folder().parent_path() / "share/mrscope" / name;
}

std::string companion_program(const std::string& name) {
  const fs::path program = program_folder().parent_path() / "lib/mrscope/bin" / name;
  return is_runnable(program) ? fs::canonical(program).native() : name;
}

}  // namespace mrscope
