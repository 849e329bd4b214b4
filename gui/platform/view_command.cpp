#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <thread>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/external/load_job.hpp"
#include "gui/platform/launch.hpp"

namespace mrscope::gui {
namespace {

class WindowLoop {
 public:
  WindowLoop(GlWindow& window, App& app) : window_(window), app_(app), saved_(app.preferences) {
    glfwSetWindowUserPointer(window.handle(), this);
    glfwSetDropCallback(window.handle(), [](GLFWwindow* handle, int count, const char** paths) {
      of(handle).app_.session.open({paths, paths + count});
    });
    glfwSetWindowCloseCallback(window.handle(),
                               [](GLFWwindow* handle) { of(handle).app_.ask_to_quit(); });
    glfwSetWindowRefreshCallback(
        window.handle(), [](GLFWwindow* handle) { of(handle).frames_owed_ = kFramesAfterInput; });
  }

  void run(const std::atomic<bool>& interrupted) {
    constexpr double kLongestFrame = 0.1;
    for (double last = glfwGetTime(); !app_.wants_to_quit && !interrupted;) {
      if (!wait_for_reason_to_draw(last)) {
        continue;
      }
      const double now = glfwGetTime();
      window_.draw(app_, was_idle_ ? 0 : std::min(now - last, kLongestFrame));
      last = now;
      if (const std::optional<fs::path> path = app_.take_screenshot_request()) {
        save_screenshot(*path);
      }
      glfwSwapBuffers(window_.handle());
      follow_preferences();
    }
    if (!saved_.recent.empty()) {
      saved_.save();  // with the file that the command line named
    }
  }

 private:
  // ImGui takes a burst of input over several frames, and what a click changes shows in the next.
  static constexpr int kFramesAfterInput = 3;

  static WindowLoop& of(GLFWwindow* handle) {
    return *static_cast<WindowLoop*>(glfwGetWindowUserPointer(handle));
  }

  /// A still picture is not drawn again, so a paused window uses next to no processor time.
  bool wait_for_reason_to_draw(double last_frame) {
    constexpr double kShortestFrame = 1.0 / 120;  // for a screen that does not hold frames back
    constexpr double kLookAgain = 0.1;  // for Ctrl-C, a saved job file and a blinking caret
    was_idle_ = !app_.needs_frames() && frames_owed_ == 0;
    if (was_idle_) {
      glfwWaitEventsTimeout(kLookAgain);
    } else {
      std::this_thread::sleep_for(
          std::chrono::duration<double>(last_frame + kShortestFrame - glfwGetTime()));
      glfwPollEvents();
    }
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    const bool is_key_held = std::ranges::any_of(imgui.IO.KeysData, &ImGuiKeyData::Down);
    if (!imgui.InputEventsQueue.empty() || app_.needs_frames() || is_key_held) {
      frames_owed_ = kFramesAfterInput;
    }
    const bool draws = frames_owed_ > 0 || imgui.IO.WantTextInput;
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    return draws;
  }

  void save_screenshot(const fs::path& path) {
    try {
      window_.read_picture().save_png(path);
      app_.report_saved(path);
    } catch (const Error& problem) {
      app_.report_saved(std::unexpected(problem.what()));
    }
  }

  void follow_preferences() {
    GLFWwindow* const handle = window_.handle();
    if (app_.preferences.full_screen != (glfwGetWindowMonitor(handle) != nullptr)) {
      if (GLFWmonitor* const monitor =
              app_.preferences.full_screen ? monitor_under_window() : nullptr) {
        const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
        glfwSetWindowMonitor(handle, monitor, 0, 0, mode.width, mode.height, mode.refreshRate);
      } else if (windowed_.width > 0) {
        glfwSetWindowMonitor(handle, nullptr, windowed_x_, windowed_y_, windowed_.width,
                             windowed_.height, GLFW_DONT_CARE);
      }
    }
    if (std::exchange(saved_, app_.preferences) != app_.preferences) {
      saved_.save();
    }
  }

  /// Which may be the projector. It notes the window's place, to go back to.
  GLFWmonitor* monitor_under_window() {
    glfwGetWindowPos(window_.handle(), &windowed_x_, &windowed_y_);
    glfwGetWindowSize(window_.handle(), &windowed_.width, &windowed_.height);
    int count = 0;
    GLFWmonitor** const monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* const monitor : std::span(monitors, count)) {
      int x = 0;
      int y = 0;
      PixelSize size;
      glfwGetMonitorWorkarea(monitor, &x, &y, &size.width, &size.height);
      x = windowed_x_ + (windowed_.width / 2) - x;
      y = windowed_y_ + (windowed_.height / 2) - y;
      if (x >= 0 && x < size.width && y >= 0 && y < size.height) {
        return monitor;
      }
    }
    return glfwGetPrimaryMonitor();
  }

  GlWindow& window_;
  App& app_;
  Preferences saved_;
  int frames_owed_ = kFramesAfterInput;
  bool was_idle_ = true;
  int windowed_x_ = 0;
  int windowed_y_ = 0;
  PixelSize windowed_;
};

/// The gallery, and in front of it a lesson if one was named.
void view_course(std::optional<LessonSource> source, const WindowArguments& arguments,
                 PixelSize size, const std::atomic<bool>& interrupted) {
  const std::optional<std::size_t> stop =
      arguments.stop.empty() ? std::nullopt
                             : std::optional(parse_stop(arguments.stop, source->lesson));
  GlWindow window(GlWindow::Kind::kOnScreen, size);
  App app(Run::make(demo_scenario()), Preferences::load());
  choose_look(app, arguments);
  app.show_gallery();
  if (source) {
    if (arguments.trust) {
      source->lesson.trust();
    }
    if (!source->entry) {
      app.preferences.add_recent(arguments.source);
    }
    open_lesson(app, std::move(*source), stop);
  }
  WindowLoop(window, app).run(interrupted);
}

}  // namespace

ExitStatus view(const WindowArguments& arguments) {
  const std::atomic<bool>& interrupted = catch_interrupts();
  const std::string& source = arguments.source;
  std::optional<LessonSource> lesson = find_lesson(arguments);
  const SourceKind kind = source.empty() || lesson ? SourceKind::kScenario : kind_of_source(source);
  const bool is_built_in = kind == SourceKind::kJob && !is_python_job(source);
  if (!source.empty() && !lesson && !is_built_in && !fs::exists(source)) {
    throw Refusal(
        "there is no {}. Give a trace, an output folder, a scenario, a job, a text file, or a "
        "lesson that `mrscope lessons` lists",
        source);
  }
  const bool takes_input = kind == SourceKind::kInput || kind == SourceKind::kJob;
  if (!takes_input && !arguments.inputs.empty()) {
    throw Refusal("{} has its own input, so give it without {}. To compare two runs, use --pin",
                  source, arguments.inputs.front());
  }
  const PixelSize size = parse_pixel_size(arguments.size, {});
  if ((source.empty() || lesson) && !has_run_flags(arguments)) {
    view_course(std::move(lesson), arguments, size, interrupted);
    return kExitDone;
  }
  // What needs a question first, or may take long, is opened from inside the window.
  const bool opens_later =
      takes_input || (fs::exists(source) && kind == SourceKind::kScenario && !arguments.trust &&
                      runs_user_code(load_scenario(source)));
  const std::shared_ptr<const Run> run = source.empty() || opens_later
                                             ? Run::make(demo_scenario())
                                             : load_run(source, arguments.trust, interrupted);

  GlWindow window(GlWindow::Kind::kOnScreen, size);
  App app(run, Preferences::load());
  stage_app(app, arguments, interrupted);
  if (fs::exists(source)) {
    app.preferences.add_recent(source);
  }
  if (opens_later) {
    std::vector<std::string> paths = arguments.inputs;
    paths.insert(paths.begin(), source);
    app.session.open(paths);
    if (!arguments.encoding.empty()) {
      app.session.set("encoding", arguments.encoding);
    }
  } else if (arguments.step.empty()) {
    app.session.playhead.play();
  }
  WindowLoop(window, app).run(interrupted);
  return kExitDone;
}

}  // namespace mrscope::gui
