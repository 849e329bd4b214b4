// The start screen: the first tour, the course with how far each lesson has come, the sandbox and
// recent files.
#pragma once

#include "core/lesson/course.hpp"
#include "gui/actions.hpp"
#include "gui/draw/prose_box.hpp"
#include "gui/model/preferences.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

class Gallery {
 public:
  /// Reads the course. A lesson that cannot be read keeps its card, and opening it says why.
  Gallery();

  /// The arrows pick a lesson, and Enter or Space opens it.
  void take_keys(const Preferences& preferences);
  /// `has_lesson` is whether there is one to go back to.
  void draw_bar(Scene& scene, Rect area, const Preferences& preferences, bool has_lesson,
                const Act& act) const;
  void draw(Scene& scene, Rect area, const Preferences& preferences, const Act& act);

  /// The lesson that the user has asked for, once.
  std::optional<CourseEntry> take_choice() { return std::exchange(chosen_, std::nullopt); }

 private:
  struct Card {
    CourseEntry entry;
    Translated<std::string> title;
    Translated<std::string> about;
    Translated<std::string> chapter;
    std::int64_t stops = 0;
    ProseBox title_box;
  };

  /// The one that the keys are on: at first, the first that is not done.
  std::size_t focus(const Preferences& preferences) const;
  void draw_tour(Scene& scene, Rect area, const Preferences& preferences);
  void draw_course(Scene& scene, Rect area, const Preferences& preferences);
  void draw_card(Scene& scene, Rect rect, std::size_t index, const Preferences& preferences);

  std::vector<Card> cards_;
  std::optional<std::size_t> focus_;
  std::optional<CourseEntry> chosen_;
  ProseBox tour_about_;
  ProseBox error_;
};

}  // namespace mrscope::gui
