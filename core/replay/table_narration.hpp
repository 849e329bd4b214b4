#pragma once

#include "core/replay/narration.hpp"

namespace mrscope {

/// For a step of the kind kTable.
Narration narrate_table_step(const Trace& trace, const Step& step, const Words& words);

/// For the end of a job that loaded a table.
Narration narrate_loaded_table(const Trace& trace, const Words& words);

}  // namespace mrscope
