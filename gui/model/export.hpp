#pragma once

#include "gui/model/preferences.hpp"
#include "gui/model/session.hpp"

namespace mrscope::gui {

/// The file's ending says what to write.
struct ExportRequest {
  fs::path path;
  /// For a video of less than the whole run.
  std::optional<Stage> stage;
};

/// The work of writing a trace, a scenario or a video of how things stand now, to be done on any
/// thread. A video is drawn by `render` in a process of its own.
std::function<fs::path(const std::atomic<bool>& cancel)> prepare_export(
    const ExportRequest& request, const Session& session, const Preferences& preferences,
    std::string_view view);

}  // namespace mrscope::gui
