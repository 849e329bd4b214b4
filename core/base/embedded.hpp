#pragma once

#include <span>
#include <string_view>

namespace mrscope {

/// A file of this project that the build puts inside the programs: themes, interface text, the
/// demo and the built-in jobs' source.
struct EmbeddedFile {
  std::string_view path;  // from the project's root
  std::string_view contents;
};

std::span<const EmbeddedFile> embedded_files();

/// The file is known to be there.
std::string_view embedded_file(std::string_view path);

}  // namespace mrscope
