#pragma once

#include "core/simulator/model.hpp"
#include "core/trace/trace.hpp"

namespace mrscope {

/// What the job of a real run would cost on `input` bytes of the same kind, or with 0 on its own.
/// The measured times have the disk in them, so the model sets that no limit.
Model measure_costs(const Trace& trace, double input);

}  // namespace mrscope
