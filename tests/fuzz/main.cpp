// One libFuzzer program for all targets:  mrscope-fuzz --TARGET CORPUS [libFuzzer's flags]
#include <algorithm>

#include "core/base/error.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/fuzz/trace_mutator.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using namespace mrscope;

const fuzz::Target* chosen = nullptr;

std::string mutate_bytes(Bytes bytes) {
  constexpr std::size_t kRoomToGrow = 32;
  std::string changed(bytes);
  changed.resize(bytes.size() + kRoomToGrow);
  changed.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(changed.data()), bytes.size(),
                                  changed.size()));
  return changed;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const fuzz::Target* target : fuzz::targets()) {
    chosen = *count > 2 && (*arguments)[1] == fmt::format("--{}", target->name) ? target : chosen;
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "Usage: mrscope-fuzz --TARGET CORPUS|FILE [libFuzzer's flags]\n");
    std::exit(2);
  }
  if (const fs::path corpus = (*arguments)[2]; fs::is_directory(corpus)) {
    for (int number = 0; const std::string& seed : chosen->seeds()) {
      write_file(corpus / fmt::format("seed-{}", ++number), seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  chosen->read({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const Error&) {
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (chosen == &fuzz::kTrace) {
    const std::optional<std::string> changed =
        fuzz::mutate_trace({reinterpret_cast<const char*>(data), size}, seed, mutate_bytes);
    if (changed && changed->size() <= most) {
      return std::ranges::copy(*changed, data).out - data;
    }
  }
  return LLVMFuzzerMutate(data, size, most);
}
// NOLINTEND(readability-identifier-naming)
