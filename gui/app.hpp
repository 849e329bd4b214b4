// The window's contents. It needs an ImGui context and nothing else, so a real window, `render`
// and the tests all draw the same picture.
#pragma once

#include "gui/actions.hpp"
#include "gui/model/preferences.hpp"
#include "gui/panels/dialogs.hpp"
#include "gui/panels/gallery.hpp"
#include "gui/panels/lesson_panel.hpp"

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
  bool needs_frames() const;
  /// Whether work is under way that will change the picture.
  bool is_busy() const;
  /// Waits for that work. The next frame takes it in.
  void finish_work();

  /// A name that no view has is a Refusal.
  void show_view(std::string_view name);
  /// Or that of the lesson's board that stands in its place.
  std::string_view view_name() const { return board_ ? board_name_ : view_types()[view_].name; }

  /// As Ctrl+Q does.
  void ask_to_quit() { pending_.push_back(Action::kQuit); }

  void show_gallery();
  /// It comes on screen when its jobs have run. Code that is not trusted is asked about first.
  void start_lesson(Lesson lesson, std::size_t stop);
  /// With no stop, it goes on where the student left off.
  void start_lesson(const CourseEntry& entry, std::optional<std::size_t> stop = {});
  /// Null outside of a lesson.
  LessonPlayer* lesson() { return teaching_ ? &teaching_->player : nullptr; }

  /// Whoever owns the pixels writes the frame just built to this file, and reports back.
  std::optional<fs::path> take_screenshot_request();
  void report_saved(const std::expected<fs::path, std::string>& outcome);

  Session session;
  Preferences preferences;
  Canvas::Memory memory;
  bool wants_to_quit = false;
  /// For a handout or a slide: the view fills the window.
  bool shows_only_view = false;

 private:
  struct Teaching {
    Teaching(Lesson lesson, Session& session, std::size_t stop, std::optional<CourseEntry> entry);

    std::optional<CourseEntry> entry;
    std::optional<CourseEntry> following;
    LessonPlayer player;
    LessonPanel panel;
    Stopwatch since_start;
    /// Of a lesson that is not of the course: its own file, and its jobs'.
    std::vector<fs::path> files;
    CodeWatch watch;
  };

  void reload_lesson();
  void leave_lesson();
  bool take_opening(const std::vector<std::string>& paths);
  void update_lesson(double seconds);
  void go_on_in_lesson();
  void draw_gallery(Scene& scene, const Act& act);
  static void draw_waiting(Scene& scene);

  bool is_allowed(Action action) const;
  void follow_origin();
  void take_keys();
  void act(Action action);
  void move(Action action);
  void dismiss();
  void start_export(const ExportRequest& request);
  void draw(Scene& scene);
  void draw_run(Scene& scene, const Act& act);
  void draw_dialog(Scene& scene);

  Fonts fonts_;
  std::vector<std::unique_ptr<View>> views_;
  std::size_t view_ = 0;
  bool had_records_ = true;
  std::unique_ptr<Dialog> dialog_;
  /// Asked for while drawing, and done before the next frame.
  std::vector<Action> pending_;
  std::vector<std::function<void()>> deferred_;

  std::optional<Gallery> gallery_;
  bool shows_gallery_ = false;
  std::unique_ptr<Teaching> starting_;
  std::unique_ptr<Teaching> teaching_;
  std::unique_ptr<View> board_;
  std::string_view board_name_;
  /// What was on screen before the lesson.
  std::shared_ptr<const Run> sandbox_;

  std::tuple<std::shared_ptr<const Run>, Moment, std::optional<std::string>> shown_;
  std::string news_;
  Background<fs::path> exporting_;
  std::optional<fs::path> screenshot_;
  bool is_screenshot_drawn_ = false;
};

}  // namespace mrscope::gui
