#include "core/base/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace mrscope {
namespace {

constexpr std::size_t kHugePage = 2 * kMiB;

// ThreadSanitizer does not follow mremap, and would see races on addresses that get used again.
#if defined(__linux__) && !defined(__SANITIZE_THREAD__)
constexpr bool kMapsLargeBlocks = true;
#else
constexpr bool kMapsLargeBlocks = false;
#endif

bool is_mapped(std::size_t size) { return kMapsLargeBlocks && size >= kHugePage / 2; }

std::size_t whole_pages(std::size_t size) { return (size + kHugePage - 1) / kHugePage * kHugePage; }

void* map_pages([[maybe_unused]] void* mapped, [[maybe_unused]] std::size_t old_size,
                [[maybe_unused]] std::size_t new_size) {
#ifdef __linux__
  void* pages = mapped != nullptr
                    ? mremap(mapped, whole_pages(old_size), whole_pages(new_size), MREMAP_MAYMOVE)
                    : mmap(nullptr, whole_pages(new_size), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages != MAP_FAILED) {
    madvise(pages, whole_pages(new_size), MADV_HUGEPAGE);
    return pages;
  }
#endif
  throw std::bad_alloc();
}

}  // namespace

void* resize_memory(void* memory, std::size_t old_size, std::size_t new_size) {
  if (is_mapped(old_size)) {
    return map_pages(memory, old_size, new_size);
  }
  void* resized = is_mapped(new_size) ? map_pages(nullptr, 0, new_size) : std::malloc(new_size);
  if (resized == nullptr) {
    throw std::bad_alloc();
  }
  if (memory != nullptr) {
    std::memcpy(resized, memory, old_size);
    std::free(memory);
  }
  return resized;
}

void free_memory(void* memory, std::size_t size) {
  if (is_mapped(size)) {
    munmap(memory, whole_pages(size));
  } else {
    std::free(memory);
  }
}

}  // namespace mrscope
