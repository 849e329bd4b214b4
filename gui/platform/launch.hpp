// What `view` and `render` do with their flags.
#pragma once

#include "core/cli/window_commands.hpp"
#include "gui/platform/gl_window.hpp"

namespace mrscope::gui {

ExitStatus view(const WindowArguments& arguments);
ExitStatus render(const WindowArguments& arguments);

/// A trace, or a scenario once it has run.
std::shared_ptr<const Run> load_run(const fs::path& path, bool is_trusted,
                                    const std::atomic<bool>& cancel);

PixelSize parse_pixel_size(const std::string& text, PixelSize by_default);
std::optional<Stage> parse_stage(std::string_view name);

/// Applies the flags that say what to show.
void stage_app(App& app, const WindowArguments& arguments, const std::atomic<bool>& cancel);

}  // namespace mrscope::gui
