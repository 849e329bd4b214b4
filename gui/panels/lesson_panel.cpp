#include "gui/panels/lesson_panel.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/narration.hpp"
#include "core/replay/phrases.hpp"
#include "gui/panels/spotlight.hpp"

namespace mrscope::gui {
namespace {

using Kind = Lesson::Question::Kind;

constexpr float kTextSize = 18;

std::string letter_of(std::size_t choice) { return {static_cast<char>('A' + choice)}; }

/// A comma groups thousands where three digits follow it. Elsewhere it is a decimal point.
std::optional<double> typed_number(std::string typed) {
  const std::size_t comma = typed.rfind(',');
  if (comma != std::string::npos && !typed.starts_with('0') &&
      std::min(typed.find('.'), typed.size()) == comma + 4) {
    std::erase(typed, ',');
  }
  std::ranges::replace(typed, ',', '.');
  return parse_number<double>(typed);
}

/// A button as wide as its words, off the right end of `row`.
bool small_button(Scene& scene, Rect& row, std::string_view key) {
  const std::string label = scene.words(key);
  const float width = scene.ui.width(label, scene.ui.label()) + 22;
  return button(scene.ui, row.take_right(width, 8).centered(width, 24), label);
}

/// A card at the left of `area`, with a heading in a colour. Returns the room below the heading.
Rect tinted_card(Scene& scene, Rect& area, std::string_view heading, Color color) {
  Rect card = area.take_left(196, 16);
  scene.ui.fill(card, scene.theme.background, kRounding);
  scene.ui.fill({card.x, card.y, 4, card.h}, color, 2);
  card = card.inset(14, 5);
  scene.ui.text(card.take_top(24), heading, scene.ui.title().in(color));
  return card;
}

std::string answer_text(const Scene& scene, const Told::Question& question, double answer) {
  return question.kind == Kind::kChoice    ? letter_of(static_cast<std::size_t>(answer))
         : question.kind == Kind::kReducer ? scene.words("task.reduce", {{"n", text_of(answer)}})
                                           : text_of(answer);
}

}  // namespace

bool LessonPanel::takes_digits() const {
  return player_.open_question() != nullptr && player_.open_question()->kind != Kind::kChoice;
}

void LessonPanel::take_keys(const Act& act) {
  constexpr std::size_t kMostDigits = 12;
  const Told::Question* const question = player_.open_question();
  if (std::exchange(typed_at_stop_, player_.stop()) != player_.stop() || !takes_digits()) {
    typed_.clear();
  }
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (takes_digits() && character < 0x80 && typed_.size() < kMostDigits &&
        std::string_view("0123456789.,-").contains(static_cast<char>(character))) {
      typed_ += static_cast<char>(character);
    }
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Backspace) && !typed_.empty()) {
    typed_.pop_back();
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Enter, false) ||
      ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false)) {
    if (const std::optional<double> number = typed_number(typed_)) {
      player_.answer(number);
    } else if (question == nullptr) {  // one Enter too many must not give an answer away
      act(Action::kForward);
    }
    return;
  }
  for (std::size_t choice = 0; question != nullptr && choice < question->choices.size(); ++choice) {
    if (ImGui::GetIO().KeyMods == 0 &&
        ImGui::IsKeyPressed(static_cast<ImGuiKey>(ImGuiKey_A + choice), false)) {
      player_.answer(static_cast<double>(choice));
      return;
    }
  }
}

float LessonPanel::height() const {
  const Told::Question* const question = player_.open_question();
  const auto is_long = [&](const Prose& choice) {
    return plain(choice).size() > (question->choices.size() > 3 ? 54U : 90U);
  };
  return question != nullptr && std::ranges::any_of(question->choices, is_long) ? 190 : 124;
}

void LessonPanel::advance(double seconds) {
  constexpr float kSecondsToLight = 0.35F;
  light_ = player_.is_at_stop()
               ? std::min(1.0F, light_ + (static_cast<float>(seconds) / kSecondsToLight))
               : 0;
}

void LessonPanel::answer_later(Scene& scene, double given) {
  scene.later.emplace_back([this, given] { player_.answer(given); });
}

void LessonPanel::draw(Scene& scene, Rect area, const Act& act) {
  Canvas& ui = scene.ui;
  ui.fill(area, scene.theme.card, kRounding);
  area = area.inset(14, 6);
  draw_head(scene, area.take_top(26, 4));
  area.take_bottom(3);
  draw_buttons(scene, area.take_right(124, 18), act);
  const Told* const told = player_.told();
  if (told == nullptr) {
    text_.draw(ui, area,
               {{scene.words(player_.is_changed() ? "lesson.lost" : "lesson.broken",
                             {{"reason", printable(player_.problem())}})}},
               ui.label().sized(kTextSize).in(scene.theme.warning), 0.5F);
    return;
  }
  if (const Told::Question* const question = player_.open_question()) {
    draw_question(scene, area, *question);
    return;
  }
  if (!told->doubts.empty()) {
    verdict_.draw(ui, tinted_card(scene, area, scene.words("lesson.doubt"), scene.theme.warning),
                  {{player_.is_changed() ? scene.words("lesson.doubt_why")
                                         : printable(told->doubts.front())}},
                  ui.label());
  } else if (told->question) {
    draw_verdict(scene, area);
  } else if (player_.lesson().stops[player_.stop()].is_trial) {
    draw_trial(scene, area);
  }
  text_.draw(
      ui, area, told->text,
      ui.label().sized(kTextSize).in(told->doubts.empty() ? scene.theme.text : scene.theme.muted),
      0.5F);
}

void LessonPanel::draw_head(Scene& scene, Rect head) {
  Canvas& ui = scene.ui;
  const Lesson& lesson = player_.lesson();
  const std::string_view language = scene.words.language();
  const std::string& title = lesson.title.in(language);
  head.take_left(ui.text(Rect(head).take_left(400),
                         number_ > 0 ? fmt::format("{}. {}", number_, title) : title,
                         ui.label().bold().sized(13.5F)),
                 10);
  draw_stop_marks(scene, head);

  if (lesson.variants.size() > 1) {
    const std::string& label = lesson.variants[player_.shown_variant()].label.in(language);
    const float width = std::min(ui.width(label, ui.label()) + 34, 260.0F);
    dropdown(ui, head.take_right(width, 8).centered(width, 24), scene.words("lesson.runs"), label,
             [&] {
               std::vector<MenuItem> items;
               for (std::size_t index = 0; index < lesson.variants.size(); ++index) {
                 items.emplace_back(
                     lesson.variants[index].label.in(language), "",
                     [this, &scene, index] {
                       scene.later.emplace_back([this, index] { player_.look_at(index); });
                       if (player_.shot() != nullptr && player_.shot()->picture->is_board) {
                         scene.go_to_view = scene.trace.has_nodes() ? "cluster" : "flow";
                       }
                     },
                     index == player_.shown_variant());
               }
               return items;
             });
  }
  if (player_.is_changed() && small_button(scene, head, "lesson.undo")) {
    scene.later.emplace_back([this] { player_.undo_changes(); });
  }
  const bool is_busy = player_.is_busy();
  const bool is_away = !player_.is_at_stop() && !player_.motion() && !is_busy;
  if (is_away && player_.told() != nullptr && small_button(scene, head, "lesson.return")) {
    scene.later.emplace_back([this] { player_.return_to_stop(); });
  }
  if (!player_.is_at_stop() || is_busy) {  // at a stop, the lesson's own words say it
    ui.text(head,
            is_busy ? scene.words("lesson.running")
                    : narrate(scene.replay, scene.moment, scene.words).headline,
            ui.label().in(scene.theme.muted));
  }
}

void LessonPanel::draw_stop_marks(Scene& scene, Rect& head) {
  Canvas& ui = scene.ui;
  const std::size_t stops = player_.lesson().stops.size();
  const float pitch = std::min(17.0F, 220 / static_cast<float>(stops));
  for (std::size_t stop = 0; stop < stops; ++stop) {
    const Rect place = head.take_left(pitch);
    const Pointer pointer =
        ui.control(place, scene.words("lesson.stop", {{"n", static_cast<std::int64_t>(stop + 1)},
                                                      {"of", static_cast<std::int64_t>(stops)}}));
    const bool is_here = stop == player_.stop();
    ui.disc(place.center(), is_here || pointer.hovered ? 5.5F : 3.5F,
            stop <= player_.stop() ? scene.theme.accent : scene.theme.border);
    if (pointer.clicked) {
      scene.later.emplace_back([this, stop] { player_.go_to(stop); });
    }
  }
  head.take_left(12);
}

void LessonPanel::draw_buttons(Scene& scene, Rect area, const Act& act) {
  const bool asks = player_.open_question() != nullptr;
  const std::string_view way_on = asks                        ? "lesson.reveal"
                                  : player_.offers_solution() ? "lesson.solve"
                                  : player_.is_last_stop()    ? std::string_view(last_words_)
                                                              : "lesson.next";
  if (button(scene.ui, area.take_top(46, 6), scene.words(way_on),
             !asks && !player_.offers_solution())) {
    act(Action::kForward);
  }
  const bool is_first =
      player_.stop() == 0 && (asks || player_.told() == nullptr || !player_.told()->question);
  if (button(scene.ui, area.take_top(27),
             scene.words(is_first ? "action.gallery" : "lesson.back"))) {
    act(is_first ? Action::kGallery : Action::kBack);
  }
}

void LessonPanel::draw_question(Scene& scene, Rect area, const Told::Question& question) {
  Canvas& ui = scene.ui;
  const Point mark = area.take_left(30, 12).center();
  ui.disc(mark, 15, scene.theme.accent);
  ui.text(Rect{mark.x, mark.y}.centered(30, 30), "?",
          ui.title().sized(19).in(scene.theme.on_colour).centered());
  if (question.kind == Kind::kChoice) {
    draw_choices(scene, area.take_right(area.w * 0.44F, 18), question);
  } else if (question.kind == Kind::kNumber) {
    draw_number_box(scene, area.take_right(270, 18), question);
  } else {
    draw_reducers(scene, area.take_right(330, 18));
  }
  text_.draw(ui, area, question.text, ui.label().sized(kTextSize), 0.5F);
}

void LessonPanel::draw_choices(Scene& scene, Rect area, const Told::Question& question) {
  Canvas& ui = scene.ui;
  const std::size_t count = question.choices.size();
  const std::size_t rows = count == 3 ? 3 : 2;
  const float height = (area.h + 3) / static_cast<float>(rows);
  const float width = (area.w + 3) / (count > 3 ? 2 : 1);
  for (std::size_t choice = 0; choice < count; ++choice) {
    const auto [column, row] = std::div(static_cast<int>(choice), static_cast<int>(rows));
    Rect rect{area.x + (width * static_cast<float>(column)),
              area.y + (height * static_cast<float>(row)), width - 3, height - 3};
    if (button(ui, rect, "")) {
      answer_later(scene, static_cast<double>(choice));
    }
    ui.text(rect.take_left(30), letter_of(choice),
            ui.label().bold().sized(14.5F).in(scene.theme.accent).centered());
    rect.take_right(6);
    choices_[choice].draw(ui, rect, question.choices[choice], ui.label().sized(15), 0.5F);
  }
}

void LessonPanel::draw_number_box(Scene& scene, Rect area, const Told::Question& question) {
  Canvas& ui = scene.ui;
  Rect row = area.centered(area.w, 38);
  if (question.within > 0) {
    ui.text({row.x, row.bottom() + 2, row.w, 18},
            scene.words("lesson.within", {{"n", text_of(question.within)}}), ui.muted());
  }
  const std::optional<double> number = typed_number(typed_);
  if (button(ui, row.take_right(80, 8), scene.words("lesson.check"), number.has_value()) &&
      number) {
    answer_later(scene, *number);
  }
  ui.fill(row, scene.theme.background, 6);
  ui.outline(row, scene.theme.accent, 6, 1.5F);
  row = row.inset(12, 0);
  row.take_left(ui.text(row, typed_, ui.code().bold().sized(19)), 1);
  ui.fill(row.take_left(1.5F, 4).inset(0, 9), scene.theme.text);
  ui.text(row, typed_.empty() ? scene.words("lesson.type") : "", ui.muted().sized(14));
}

void LessonPanel::draw_reducers(Scene& scene, Rect area) {
  constexpr std::int64_t kMostButtons = 8;
  Canvas& ui = scene.ui;
  const std::int64_t reducers = scene.replay.job().reducers;
  if (reducers > kMostButtons || !typed_.empty()) {
    draw_number_box(scene, area, *player_.open_question());
    return;
  }
  Rect row = area.centered(area.w + 6, 42);
  const float pitch = row.w * share(1, reducers);
  for (std::int64_t reducer = 0; reducer < reducers; ++reducer) {
    Rect rect = row.take_left(pitch - 6, 6);
    if (button(ui, rect,
               reducers > 4 ? fmt::to_string(reducer)
                            : task_name(TaskId::reduce(reducer), scene.words))) {
      answer_later(scene, static_cast<double>(reducer));
    }
    ui.fill(rect.take_bottom(4).inset(4, 0), scene.theme.partition(reducer), 2);
  }
}

void LessonPanel::draw_verdict(Scene& scene, Rect& area) {
  const Told::Question& question = *player_.told()->question;
  const std::optional<double>& given = player_.given();
  const bool is_right = given && question.is_right(*given);
  Prose said{{question.kind == Kind::kChoice
                  ? plain(question.choices[static_cast<std::size_t>(question.answer)])
                  : answer_text(scene, question, question.answer),
              Span::Style::kFigure}};
  const std::string heading =
      !given     ? scene.words("lesson.answer")
      : is_right ? scene.words("lesson.right")
                 : scene.words("lesson.wrong", {{"given", answer_text(scene, question, *given)}});
  if (given && !is_right) {
    said.insert(said.begin(), {scene.words("lesson.it_is")});
  }
  verdict_.draw(scene.ui,
                tinted_card(scene, area, heading,
                            !given     ? scene.theme.text
                            : is_right ? scene.theme.success
                                       : scene.theme.warning),
                said, scene.ui.label().sized(plain(said).size() < 16 ? 24 : 17));
}

void LessonPanel::draw_trial(Scene& scene, Rect& area) {
  const bool is_done = player_.told()->has_met_goal;
  Rect card = tinted_card(scene, area, scene.words(is_done ? "lesson.done" : "lesson.try"),
                          is_done ? scene.theme.success : scene.theme.accent);
  const std::map<std::size_t, bool>& answers = player_.first_answers();
  if (player_.is_last_stop() && !answers.empty()) {
    scene.ui.text(card.take_top(20),
                  scene.words("lesson.score",
                              {{"right", std::ranges::count(answers | std::views::values, true)},
                               {"asked", std::ssize(answers)}}),
                  scene.ui.muted());
  }
  scene.ui.paragraph(card, printable(fmt::to_string(fmt::join(player_.changed_settings(), ", "))),
                     scene.ui.code());
}

void LessonPanel::draw_over(Scene& scene, Rect view, bool is_on_screen) {
  Canvas& ui = scene.ui;
  if (player_.is_at_stop()) {
    draw_spotlight(ui, view, player_.shot()->lights, light_, is_on_screen ? 0.5F : 0.3F);
  }
  const Told::Question* const question = player_.open_question();
  if (question == nullptr || question->kind != Kind::kReducer || !is_on_screen) {
    return;
  }
  constexpr std::string_view kReducer = "reducer ";
  for (const auto& [name, rect] : *ui.landmarks) {
    if (name.starts_with(kReducer)) {
      const Pointer pointer = ui.pointer(rect);
      ui.outline(rect, scene.theme.accent, kRounding, pointer.hovered ? 3 : 1.2F);
      ui.text(rect, scene.words("lesson.here"),
              ui.title().in(pointer.hovered ? scene.theme.text : scene.theme.muted).centered());
      if (pointer.clicked) {
        answer_later(scene, *parse_number<double>(name.substr(kReducer.size())));
      }
    }
  }
}

}  // namespace mrscope::gui
