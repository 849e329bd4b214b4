// A changed byte of a trace only ever fails a checksum. So this changes one event, mostly one field
// of it, and packs the trace again.
#pragma once

#include <optional>
#include <string>

#include "core/base/bytes.hpp"

namespace mrscope::fuzz {

using ByteMutator = std::string (*)(Bytes);

/// Nothing if the file does not come apart, and now and then anyway, to try the container too.
std::optional<std::string> mutate_trace(Bytes file, unsigned seed, ByteMutator mutate_bytes);

}  // namespace mrscope::fuzz
