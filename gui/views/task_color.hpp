#pragma once

#include "core/trace/task_id.hpp"
#include "gui/draw/theme.hpp"

namespace mrscope::gui {

/// A reducer has the colour of its partition. A map serves them all.
inline Color task_color(const Theme& theme, TaskId task) {
  return task.is_map() ? theme.muted : theme.partition(task.index);
}

}  // namespace mrscope::gui
