#include "core/base/line_breaks.hpp"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include "core/base/error.hpp"

namespace mrscope {

std::vector<std::size_t> line_breaks(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer utf8(
      utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  const icu::LocalUBreakIteratorPointer breaks(ubrk_open(UBRK_LINE, "zh", nullptr, 0, &status));
  ubrk_setUText(breaks.getAlias(), utf8.getAlias(), &status);
  if (U_FAILURE(status) != 0) {
    throw Error("cannot break text into lines: {}", u_errorName(status));
  }
  std::vector<std::size_t> offsets;
  for (int at = ubrk_next(breaks.getAlias()); at != UBRK_DONE; at = ubrk_next(breaks.getAlias())) {
    offsets.push_back(at);
  }
  return offsets;
}

}  // namespace mrscope
