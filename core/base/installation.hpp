// What the programs find beside their bin folder. The build folder has the layout of an installed
// copy, so no path is compiled in, and either can be moved.
#pragma once

#include <string>

#include "core/base/file.hpp"

namespace mrscope {

/// A file or folder in share/mrscope, which need not exist.
fs::path shared_file(std::string_view name);

/// The path of a program that came with mrscope, or else just its name, for PATH to find.
std::string companion_program(const std::string& name);

}  // namespace mrscope
