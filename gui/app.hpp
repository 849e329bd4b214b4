// The window's contents. It needs an ImGui context and nothing else, so a real window, `render`
// and the tests all draw the same picture.
#pragma once

#include "gui/actions.hpp"
#include "gui/model/preferences.hpp"
#include "gui/panels/dialogs.hpp"

namespace mrscope::gui {

/// An ImGui context, for as long as this lasts.
class ImGuiScope {
 public:
  ImGuiScope();
  ImGuiScope(const ImGuiScope&) = delete;
  ImGuiScope& operator=(const ImGuiScope&) = delete;
  ~ImGuiScope();
};

class App {
 public:
  App(const std::shared_ptr<const Run>& run, Preferences preferences);

  /// Lets `seconds` pass, takes the input that ImGui has, and builds the frame's draw data.
  void frame(double seconds);
  /// False when the next frame would be the same as the last, unless the user does something.
  bool needs_frames() const { return is_busy() || session.playhead.is_moving(); }
  /// Whether work is under way that will change the picture.
  bool is_busy() const;

  /// A name that no view has is a Refusal.
  void show_view(std::string_view name);
  std::string_view view_name() const { return view_types()[view_].name; }

  /// Whoever owns the pixels writes the frame just built to this file, and reports back.
  std::optional<fs::path> take_screenshot_request();
  void report_saved(const std::expected<fs::path, std::string>& outcome);

  Session session;
  Preferences preferences;
  Canvas::Memory memory;
  bool wants_to_quit = false;

 private:
  void take_keys();
  void act(Action action);
  void move(Action action);
  void dismiss();
  void start_export(const ExportRequest& request);
  void draw(Scene& scene);
  void draw_dialog(Scene& scene);

  Fonts fonts_;
  std::vector<std::unique_ptr<View>> views_;
  std::size_t view_ = 0;
  std::unique_ptr<Dialog> dialog_;
  /// Asked for while drawing, and done before the next frame.
  std::vector<Action> pending_;

  std::tuple<std::shared_ptr<const Run>, Moment, std::optional<std::string>> shown_;
  std::string news_;
  Background<fs::path> exporting_;
  std::optional<fs::path> screenshot_;
  bool is_screenshot_drawn_ = false;
};

}  // namespace mrscope::gui
