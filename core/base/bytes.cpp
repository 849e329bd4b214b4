#include "core/base/bytes.hpp"

#include <libdeflate.h>

namespace mrscope {

std::uint32_t crc32(Bytes bytes, std::uint32_t so_far) {
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace mrscope
