#include "core/base/embedded.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace mrscope {

std::string_view embedded_file(std::string_view path) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, path, &EmbeddedFile::path);
  if (found == files.end()) {
    throw std::logic_error("not embedded: " + std::string(path));
  }
  return found->contents;
}

}  // namespace mrscope
