#include "tests/fuzz/targets.hpp"

#include <array>
#include <stdexcept>

#include "core/base/folder.hpp"

namespace mrscope::fuzz {

std::span<const Target* const> targets() {
  static constexpr std::array kAll{&kTrace, &kHFile, &kLog, &kIFile, &kHistory, &kLines, &kWorker};
  return kAll;
}

fs::path scratch_file(const fs::path& name, Bytes contents) {
  static const TemporaryFolder folder;
  fs::path path = folder / name;
  fs::create_directories(path.parent_path());
  write_file(path, contents);
  return path;
}

void expect(bool holds, const char* promise) {
  if (!holds) {
    throw std::logic_error(promise);
  }
}

}  // namespace mrscope::fuzz
