#include <catch2/catch_test_macros.hpp>

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

void accept_or_refuse(const Target& target, Bytes input) try {
  target.read(input);
} catch (const Error&) {
  return;
}

TEST_CASE("Each fuzz target accepts its seeds, and survives all that once broke it") {
  for (const Target* target : targets()) {
    CAPTURE(target->name);
    for (const std::string& seed : target->seeds()) {
      CHECK_NOTHROW(target->read(seed));
    }
    const fs::path found = fs::path(MRSCOPE_SOURCE_DIR "/tests/fuzz/regressions") / target->name;
    for (const fs::path& path : fs::exists(found) ? list_folder(found) : std::vector<fs::path>()) {
      CAPTURE(path);
      CHECK_NOTHROW(accept_or_refuse(*target, read_file(path)));
    }
  }
}

}  // namespace
}  // namespace mrscope::fuzz
