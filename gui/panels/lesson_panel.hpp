// In a lesson this stands where the narration does: the stop's text or question, and the way on.
#pragma once

#include "gui/actions.hpp"
#include "gui/draw/prose_box.hpp"
#include "gui/model/lesson_player.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

class LessonPanel {
 public:
  /// `number` is the lesson's in the course, or 0. `last_words` labels the button of its last stop.
  LessonPanel(LessonPlayer& player, std::int64_t number, std::string last_words)
      : player_(player), number_(number), last_words_(std::move(last_words)) {}

  /// Enter, a choice's letter, or the digits of a number.
  void take_keys(const Act& act);
  /// Whether digits and signs are an answer now, and no shortcuts.
  bool takes_digits() const;
  bool needs_frames() const { return light_ < 1 && player_.is_at_stop(); }
  void advance(double seconds);

  /// More while long choices are offered.
  float height() const;
  void draw(Scene& scene, Rect area, const Act& act);
  /// Over the view, after it is drawn: the evidence lit up, and the reducers that can be clicked.
  /// For a handout, nothing can be clicked and the rest is dimmed less.
  void draw_over(Scene& scene, Rect view, bool is_on_screen);

 private:
  void draw_head(Scene& scene, Rect head);
  void draw_stop_marks(Scene& scene, Rect& head);
  void draw_buttons(Scene& scene, Rect area, const Act& act);
  void draw_question(Scene& scene, Rect area, const Told::Question& question);
  void draw_choices(Scene& scene, Rect area, const Told::Question& question);
  void draw_number_box(Scene& scene, Rect area, const Told::Question& question);
  void draw_reducers(Scene& scene, Rect area);
  void draw_verdict(Scene& scene, Rect& area);
  void draw_trial(Scene& scene, Rect& area);
  void answer_later(Scene& scene, double given);

  LessonPlayer& player_;
  std::int64_t number_;
  std::string last_words_;
  std::string typed_;
  std::size_t typed_at_stop_ = 0;
  /// How far the spotlight has come up, from 0 to 1.
  float light_ = 0;
  ProseBox text_;
  ProseBox verdict_;
  std::array<ProseBox, 4> choices_;
};

}  // namespace mrscope::gui
