#include "gui/panels/gallery.hpp"

#include <imgui.h>

#include "core/base/text.hpp"

namespace mrscope::gui {
namespace {

constexpr std::size_t kCardsInColumn = 5;

LessonProgress progress_of(const Preferences& preferences, const CourseEntry& entry) {
  const auto found = preferences.lessons.find(entry.name);
  return found != preferences.lessons.end() ? found->second : LessonProgress();
}

bool clickable_card(Canvas& ui, Rect rect, bool has_focus) {
  const Pointer pointer = ui.pointer(rect);
  ui.fill(rect, ui.theme.card.towards(ui.theme.raised, pointer.hovered ? 0.6F : 0), kRounding);
  if (has_focus || pointer.hovered) {
    ui.outline(rect, has_focus ? ui.theme.accent : ui.theme.border, kRounding, 1.5F);
  }
  return pointer.clicked;
}

/// Three maps and three reducers, with the shuffle between them.
void draw_emblem(Canvas& ui, Rect area) {
  const Rect maps = area.take_left(52);
  const Rect reducers = area.take_right(52);
  const float pitch = (area.h + 6) / 3;
  const auto stripe = [&](Rect side, int task, int part) {
    const float height = (pitch - 6) / 3;
    return Rect{side.x,
                side.y + (pitch * static_cast<float>(task)) + (height * static_cast<float>(part)),
                side.w, height - 1.5F};
  };
  for (int reducer = 0; reducer < 3; ++reducer) {
    const Color color = ui.theme.partition(reducer).faded(reducer == 2 ? 1 : 0.45F);
    for (int map = 0; map < 3; ++map) {
      const Rect from = stripe(maps, map, reducer);
      const Rect to = stripe(reducers, reducer, map);
      ui.curve(from.right_middle(), to.left_middle(), color.faded(0.7F), from.h - 2);
      ui.fill(from, color, 3);
      ui.fill(to, color, 3);
    }
  }
}

void draw_sandbox(Scene& scene, Rect area, const Act& act) {
  if (clickable_card(scene.ui, area, false)) {
    act(Action::kSandbox);
  }
  area = area.inset(16, 10);
  scene.ui.text(area.take_top(26), scene.words("gallery.sandbox"), scene.ui.title());
  scene.ui.text(area, scene.words("gallery.sandbox_about"), scene.ui.muted().sized(13));
}

void draw_recent(Scene& scene, Rect area, const Preferences& preferences, const Act& act) {
  Canvas& ui = scene.ui;
  const Rect open = area.inset(14, 8).take_top(26).take_right(84);
  area = panel(ui, area, scene.words("gallery.recent"));
  if (button(ui, open, scene.words("action.open"))) {
    act(Action::kOpen);
  }
  if (preferences.recent.empty()) {
    ui.paragraph(area.inset(0, 4), scene.words("gallery.no_recent"), ui.muted().sized(13));
  }
  for (const fs::path path : preferences.recent) {
    if (area.h < 24) {
      break;
    }
    Rect row = area.take_top(24);
    const Pointer pointer = ui.control(row, printable(path.native()));
    if (pointer.hovered) {
      ui.fill(row.inset(-6, 0), scene.theme.raised, 5);
    }
    row.take_left(ui.text(row, printable(path.filename().native()), ui.label()), 8);
    ui.text(row, printable(path.parent_path().filename().native()), ui.muted().right());
    if (pointer.clicked) {
      scene.later.emplace_back([&session = scene.session, path] { session.open({path}); });
    }
  }
}

}  // namespace

Gallery::Gallery() {
  for (const CourseEntry& entry : course()) {
    try {
      const Lesson lesson = load_from_course(entry);
      cards_.emplace_back(entry, lesson.title, lesson.about, lesson.chapter,
                          std::ssize(lesson.stops));
    } catch (const Error&) {
      cards_.push_back({entry, {{{"en", printable(entry.name)}}}});
    }
  }
}

std::size_t Gallery::focus(const Preferences& preferences) const {
  const auto open = std::ranges::find_if(
      cards_, [&](const Card& card) { return !progress_of(preferences, card.entry).is_done; });
  return focus_.value_or(open != cards_.end() ? open - cards_.begin() : 0);
}

void Gallery::take_keys(const Preferences& preferences) {
  constexpr auto kColumn = static_cast<std::int64_t>(kCardsInColumn);
  if (cards_.empty()) {
    return;
  }
  for (const auto& [key, distance] :
       {std::pair(ImGuiKey_UpArrow, std::int64_t{-1}),
        std::pair(ImGuiKey_DownArrow, std::int64_t{1}), std::pair(ImGuiKey_LeftArrow, -kColumn),
        std::pair(ImGuiKey_RightArrow, kColumn)}) {
    if (const auto from = static_cast<std::int64_t>(focus(preferences)); ImGui::IsKeyPressed(key)) {
      focus_ = std::clamp<std::int64_t>(from + distance, 0, from == 0 ? 1 : INT64_MAX);
      focus_ = std::min(*focus_, cards_.size() - 1);
    }
  }
  for (const ImGuiKey key :
       {ImGuiKey_Enter, ImGuiKey_KeypadEnter, ImGuiKey_Space, ImGuiKey_PageDown}) {
    if (ImGui::IsKeyPressed(key, false)) {
      chosen_ = cards_[focus(preferences)].entry;
    }
  }
}

void Gallery::draw_bar(Scene& scene, Rect area, const Preferences& preferences, bool has_lesson,
                       const Act& act) const {
  Canvas& ui = scene.ui;
  ui.fill(area, scene.theme.card);
  area = area.inset(16, 0);
  area.take_left(ui.text(area, "mrscope", ui.title().sized(21)), 14);
  const auto action_button = [&](const std::string& label, Action action) {
    const float width = ui.width(label, ui.label()) + 26;
    if (button(ui, area.take_right(width, 8).centered(width, 28), label)) {
      act(action);
    }
  };
  action_button(scene.words("action.language"), Action::kLanguage);
  action_button(scene.words("action.theme"), Action::kTheme);
  if (has_lesson) {
    action_button(scene.words("gallery.return"), Action::kGallery);
  }
  const auto done = std::ranges::count_if(
      cards_, [&](const Card& card) { return progress_of(preferences, card.entry).is_done; });
  area.take_right(8);
  ui.text(area, scene.words("gallery.done", {{"n", done}, {"of", std::ssize(cards_)}}),
          ui.muted().sized(13).right());
  ui.text(area, scene.words("gallery.motto"), ui.muted().sized(14));
}

void Gallery::draw(Scene& scene, Rect area, const Preferences& preferences, const Act& act) {
  if (!scene.session.error.empty()) {  // of a lesson that would not start
    const Rect bar = area.take_top(48, kGap);
    scene.ui.outline(bar, scene.theme.error, kRounding, 1.2F);
    error_.draw(scene.ui, bar.inset(12, 4), {{printable(scene.session.error)}},
                scene.ui.label().sized(14).in(scene.theme.error), 0.5F);
  }
  Rect side = area.take_left(300, 20);
  if (cards_.empty()) {
    scene.ui.paragraph(area, scene.words("gallery.no_course"), scene.ui.label().sized(15));
  } else {
    draw_tour(scene, side.take_top(340, kGap), preferences);
    draw_course(scene, area, preferences);
  }
  draw_sandbox(scene, side.take_top(72, kGap), act);
  draw_recent(scene, side, preferences, act);
}

void Gallery::draw_tour(Scene& scene, Rect area, const Preferences& preferences) {
  Canvas& ui = scene.ui;
  Card& tour = cards_.front();
  const LessonProgress progress = progress_of(preferences, tour.entry);
  if (clickable_card(ui, area, focus(preferences) == 0)) {
    chosen_ = tour.entry;
  }
  area = area.inset(16, 14);
  ui.text(area.take_top(20, 8),
          scene.words(progress.is_done ? "gallery.tour_done" : "gallery.tour"),
          ui.label().bold().in(progress.is_done ? scene.theme.success : scene.theme.accent));
  draw_emblem(ui, area.take_top(120, 10));
  button(ui, area.take_bottom(42, 6),
         scene.words(progress.is_done    ? "gallery.again"
                     : progress.stop > 0 ? "gallery.go_on"
                                         : "gallery.start"),
         !progress.is_done);
  const std::string_view language = scene.words.language();
  tour.title_box.draw(ui, area.take_top(56, 2), {{tour.title.in(language)}}, ui.title().sized(20),
                      0.5F);
  tour_about_.draw(ui, area, {{tour.about.in(language)}}, ui.muted().sized(14));
}

void Gallery::draw_course(Scene& scene, Rect area, const Preferences& preferences) {
  const std::size_t columns =
      std::max<std::size_t>((cards_.size() + kCardsInColumn - 2) / kCardsInColumn, 1);
  const float width = (area.w + kGap) / static_cast<float>(columns);
  const float height = std::min((area.h - 30 + kGap) / kCardsInColumn, 150.0F);
  Rect column;
  for (std::size_t index = 1; index < cards_.size(); ++index) {
    if ((index - 1) % kCardsInColumn == 0) {
      column = area.take_left(width - kGap, kGap);
      scene.ui.text(column.take_top(26, 4).inset(2, 0),
                    cards_[index].chapter.in(scene.words.language()),
                    scene.ui.title().sized(15.5F));
    }
    draw_card(scene, column.take_top(height - kGap, kGap), index, preferences);
  }
}

void Gallery::draw_card(Scene& scene, Rect rect, std::size_t index,
                        const Preferences& preferences) {
  Canvas& ui = scene.ui;
  Card& card = cards_[index];
  const LessonProgress progress = progress_of(preferences, card.entry);
  if (clickable_card(ui, rect, focus(preferences) == index)) {
    chosen_ = card.entry;
  }
  if (ui.pointer(rect).hovered) {
    ui.tooltip(card.about.in(scene.words.language()));
  }
  rect = rect.inset(13, 9);
  Rect head = rect.take_top(20, 2);
  const Color color = progress.is_done ? scene.theme.success : scene.theme.accent;
  ui.text(head, fmt::to_string(card.entry.number), ui.title().sized(15).in(color));
  ui.text(
      head,
      progress.is_done && progress.asked > 0
          ? scene.words("gallery.scored", {{"right", progress.right}, {"asked", progress.asked}})
      : progress.is_done ? scene.words("gallery.is_done")
      : progress.stop > 0
          ? scene.words("lesson.stop", {{"n", progress.stop + 1}, {"of", card.stops}})
          : "",
      ui.muted().in(color).right());
  Rect track = rect.take_bottom(3, 4);
  const float pitch = (track.w + 3) * share(1, card.stops);
  for (std::int64_t stop = 0; stop < card.stops; ++stop) {
    ui.fill(track.take_left(pitch - 3, 3),
            progress.is_done || stop < progress.stop ? color : scene.theme.raised, 1.5F);
  }
  card.title_box.draw(ui, rect, {{card.title.in(scene.words.language())}},
                      ui.label().bold().sized(15));
}

}  // namespace mrscope::gui
