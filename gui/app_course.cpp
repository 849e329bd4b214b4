// The half of App that goes between the gallery, lessons and the sandbox.
#include <ranges>

#include "core/base/error.hpp"
#include "gui/app.hpp"
#include "gui/boards/board.hpp"
#include "gui/panels/top_bar.hpp"

namespace mrscope::gui {

App::Teaching::Teaching(Lesson lesson, Session& session, std::size_t stop,
                        std::optional<CourseEntry> entry)
    : entry(std::move(entry)),
      following(this->entry ? find_in_course(fmt::to_string(this->entry->number + 1))
                            : std::nullopt),
      player(std::move(lesson), session, stop),
      panel(player, this->entry ? this->entry->number : 0,
            following ? "lesson.following" : "lesson.finish") {}

void App::show_gallery() {
  if (!gallery_) {
    gallery_.emplace();
  }
  shows_gallery_ = true;
  session.error.clear();
  session.playhead.pause();
}

void App::start_lesson(const CourseEntry& entry, std::optional<std::size_t> stop) {
  try {
    const auto saved = preferences.lessons.find(entry.name);
    const bool resumes = saved != preferences.lessons.end() && !saved->second.is_done;
    starting_ = std::make_unique<Teaching>(load_from_course(entry), session,
                                           stop.value_or(resumes ? saved->second.stop : 0), entry);
  } catch (const Error& problem) {
    session.error = problem.what();
  }
}

void App::start_lesson(Lesson lesson, std::size_t stop) try {
  std::vector<fs::path> files = lesson.hold_sources();
  files.push_back(lesson.path);
  Scenario code;
  for (const Scenario* setup : lesson.scenarios()) {
    if (runs_user_code(*setup) && !setup->trusted) {
      code.then.push_back(*setup);
    }
  }
  if (code.then.empty()) {
    lesson.trust();  // it brings no code, so any that it gets is the user's own
    starting_ = std::make_unique<Teaching>(std::move(lesson), session, stop, std::nullopt);
    starting_->watch.watch_files(starting_->files = files);
    return;
  }
  dialog_ = make_consent_dialog(code, [this, lesson, stop](bool agrees) mutable {
    if (agrees) {
      lesson.trust();
      start_lesson(lesson, stop);
    }
  });
} catch (const Error& problem) {
  session.error = problem.what();
}

/// At the same stop. Who has agreed to its code is not asked again at each save.
void App::reload_lesson() try {
  teaching_->watch.watch_files(teaching_->files);
  const Lesson& old = teaching_->player.lesson();
  std::optional<Lesson> lesson = load_lesson(old.path);
  if (!lesson) {
    throw Refusal("{} has no [[stop]] any more", old.path.native());
  }
  if (std::ranges::any_of(old.variants, runs_user_code, &Lesson::Variant::scenario)) {
    lesson->trust();
  }
  session.error.clear();
  start_lesson(std::move(*lesson), teaching_->player.stop());
} catch (const Error& problem) {
  session.error = problem.what();
}

void App::leave_lesson() {
  starting_.reset();
  shows_gallery_ = false;
  if (std::exchange(teaching_, nullptr)) {
    board_.reset();
    session.pinned.reset();
    session.take(std::exchange(sandbox_, nullptr));
    session.playhead.use_measured_clock(false);
    show_view("flow");
  }
}

/// In a lesson, new input or a job file is a change to its run. Anything else ends it.
bool App::take_opening(const std::vector<std::string>& paths) {
  if (session.awaiting_consent() !=
      nullptr) {  // or agreeing would run what the dialog never showed
    session.answer_consent(false);
    deferred_.emplace_back([this] { dialog_.reset(); });
  }
  const SourceKind kind = paths.size() == 1 ? kind_of_source(paths.front()) : SourceKind::kInput;
  if (paths.size() == 1 && fs::exists(paths.front())) {
    preferences.add_recent(paths.front());
  }
  if (auto lesson = kind == SourceKind::kScenario ? load_lesson(paths.front()) : std::nullopt) {
    deferred_.emplace_back([this, lesson = *lesson] { start_lesson(lesson, 0); });
    return true;
  }
  const bool leaves = shows_gallery_ ||
                      (teaching_ && (kind == SourceKind::kTrace || kind == SourceKind::kScenario));
  if (leaves) {
    deferred_.emplace_back([this, paths] {
      leave_lesson();
      session.open(paths);
    });
  }
  return leaves;
}

void App::update_lesson(double seconds) {
  if (const std::optional<CourseEntry> chosen = gallery_ ? gallery_->take_choice() : std::nullopt) {
    start_lesson(*chosen);
  }
  if (starting_) {
    const std::shared_ptr<const Run> before = session.rounds().front();
    starting_->player.update(0, preferences.language, view_name());
    if (starting_->player.has_begun()) {
      sandbox_ = teaching_ ? sandbox_ : before;
      teaching_ = std::move(starting_);
      shows_gallery_ = false;
      show_view("flow");
    } else if (!starting_->player.is_busy()) {
      session.error = std::exchange(starting_, nullptr)->player.problem();
    }
  }
  if (!teaching_) {
    return;
  }
  if (teaching_->watch.has_changed()) {
    reload_lesson();
  }
  LessonPlayer& player = teaching_->player;
  player.update(seconds, preferences.language, view_name());
  teaching_->panel.advance(seconds);
  if (player.take_new_shot() && player.shot() != nullptr) {
    const PictureKind& picture = *player.shot()->picture;
    if (picture.is_board) {
      board_ = make_board(player, Words::in(preferences.language));
      board_name_ = picture.name;
    } else {
      show_view(picture.name);
      views_[view_] = view_types()[view_].make();  // with no zoom or scrolling from before
    }
  } else if (player.shot() == nullptr && board_) {
    show_view("flow");  // the board is of runs that are no more
  }
  if (teaching_->entry) {
    LessonProgress& progress = preferences.lessons[teaching_->entry->name];
    progress.stop = static_cast<std::int64_t>(player.stop());
    progress.is_done = progress.is_done || player.is_last_stop();
    if (player.is_last_stop() && !player.first_answers().empty()) {
      progress.asked = std::ssize(player.first_answers());
      progress.right = std::ranges::count(player.first_answers() | std::views::values, true);
    }
  }
}

void App::go_on_in_lesson() {
  LessonPlayer& player = teaching_->player;
  if (!player.is_last_stop() || player.open_question() != nullptr || player.offers_solution()) {
    player.next();
  } else if (teaching_->following) {
    start_lesson(*teaching_->following);
  } else {
    show_gallery();
  }
}

void App::finish_work() {
  for (Teaching* const teaching : {starting_.get(), teaching_.get()}) {
    if (teaching != nullptr) {
      teaching->player.wait();
    }
  }
  session.finish_work();
}

void App::draw_gallery(Scene& scene, const Act& act) {
  Rect area = scene.ui.screen();
  gallery_->draw_bar(scene, area.take_top(kTopBarHeight), preferences, teaching_ != nullptr, act);
  area = area.inset(16, 14);
  gallery_->draw(scene, area, preferences, act);
}

void App::draw_waiting(Scene& scene) {
  const Rect note = scene.ui.screen().centered(320, 64);
  scene.ui.fill(note, scene.theme.raised, kRounding);
  scene.ui.outline(note, scene.theme.accent, kRounding, 1.5F);
  scene.ui.text(note, scene.words("gallery.starting"), scene.ui.title().centered());
}

}  // namespace mrscope::gui
