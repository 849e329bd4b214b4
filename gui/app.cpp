#include "gui/app.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include <ranges>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "gui/panels/narration_panel.hpp"
#include "gui/panels/status_bar.hpp"
#include "gui/panels/top_bar.hpp"
#include "gui/panels/transport.hpp"

namespace mrscope::gui {

ImGuiScope::ImGuiScope() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
}

ImGuiScope::~ImGuiScope() { ImGui::DestroyContext(); }

App::App(const std::shared_ptr<const Run>& run, Preferences preferences)
    : session(run), preferences(std::move(preferences)) {
  session.playhead.speed = this->preferences.speed;
  session.on_open = std::bind_front(&App::take_opening, this);
  for (const ViewType& type : view_types()) {
    views_.push_back(type.make());
  }
  follow_origin();
}

/// A simulation or a job history opens on what it does have.
void App::follow_origin() {
  const bool has_records = session.replay().trace().has_records();
  if (std::exchange(had_records_, has_records) && !has_records && !teaching_) {
    show_view("cluster");
  }
}

void App::show_view(std::string_view name) {
  const auto found = std::ranges::find(view_types(), name, &ViewType::name);
  if (found == view_types().end()) {
    throw Refusal("there is no view \"{}\". The views are {}", name,
                  fmt::join(view_types() | std::views::transform(&ViewType::name), ", "));
  }
  view_ = found - view_types().begin();
  board_.reset();
}

bool App::needs_frames() const {
  return is_busy() || session.playhead.is_moving() ||
         (teaching_ && (teaching_->player.motion() || teaching_->panel.needs_frames()));
}

bool App::is_busy() const {
  return session.is_busy() || exporting_.is_busy() || screenshot_ || !pending_.empty() ||
         !deferred_.empty() || (dialog_ && dialog_->needs_frames) || starting_ ||
         (teaching_ && (teaching_->player.is_busy() || teaching_->watch.has_changed()));
}

void App::frame(double seconds) {
  ImGui::NewFrame();
  take_keys();
  session.playhead.skips_records = !board_ && view_types()[view_].is_about_cluster;
  for (const Action action : std::exchange(pending_, {})) {
    act(action);
  }
  for (const auto& change : std::exchange(deferred_, {})) {
    change();
  }
  session.update(seconds);
  update_lesson(seconds);
  follow_origin();
  preferences.speed = session.playhead.speed;
  if (const std::tuple now(session.run(), session.moment(), session.key());
      std::exchange(shown_, now) != now) {
    memory.turned_pages.clear();
  }
  if (const auto outcome = exporting_.take()) {
    report_saved(*outcome);
  }
  if (session.awaiting_consent() != nullptr && !dialog_) {
    dialog_ = make_consent_dialog(*session.awaiting_consent(),
                                  std::bind_front(&Session::answer_consent, &session));
  }
  if (std::exchange(session.has_new_variant, false)) {
    show_view("compare");
  }
  is_screenshot_drawn_ = screenshot_.has_value();

  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float scale =
      std::max(0.1F, shows_only_view ? size.x / 1280
                                     : std::min(size.x / 1280, size.y / 720) * preferences.zoom);
  {
    Canvas ui(Theme::named(preferences.theme), Words::in(preferences.language), fonts_, scale,
              memory);
    Scene scene(ui, session);
    draw(scene);
    ui.finish();
    for (const auto& change : scene.later) {
      change();
    }
    if (!scene.go_to_view.empty()) {
      show_view(scene.go_to_view);
    }
  }
  ImGui::Render();
}

void App::draw(Scene& scene) {
  Canvas& ui = scene.ui;
  const Act later = [this](Action action) { pending_.push_back(action); };
  ui.takes_input = ui.takes_input && !dialog_ && !screenshot_;
  if (shows_gallery_) {
    draw_gallery(scene, later);
  } else {
    draw_run(scene, later);
  }
  if (constexpr Nanos kWorthSaying = 200'000'000;
      starting_ && starting_->since_start.elapsed() > kWorthSaying) {
    draw_waiting(scene);
  }
  if (dialog_) {
    ui.on_top([&] { draw_dialog(scene); });
  }
}

void App::draw_run(Scene& scene, const Act& act) {
  Rect area = scene.ui.screen();
  if (teaching_) {
    scene.ui.landmarks.emplace();
    scene.motion = teaching_->player.motion().value_or(scene.motion);
    scene.hides_partitions =
        scene.step.stage <= Stage::kMap && teaching_->player.will_ask_for_reducer();
  }
  if (shows_only_view) {
    area = area.inset(12, 12);
  } else {
    draw_top_bar(scene, area.take_top(kTopBarHeight), view_name(), act);
    draw_transport(scene, area.take_bottom(60));
    area = area.inset(16, 11);
    if (teaching_) {
      teaching_->panel.draw(scene, area.take_bottom(teaching_->panel.height(), 11), act);
    } else {
      draw_narration(scene, area.take_bottom(74, 11), act);
    }
    draw_status(scene, area, news_, act);
  }
  draw_rounds(scene, area);
  (board_ ? board_ : views_[view_])->draw(scene, area);
  if (teaching_) {
    teaching_->panel.draw_over(scene, area, !shows_only_view);
  }
}

void App::draw_dialog(Scene& scene) {
  Canvas& ui = scene.ui;
  Dialog& dialog = *dialog_;
  const Rect box = ui.screen().centered(dialog.size().x, dialog.size().y);
  ui.fill(ui.screen(), scene.theme.background.faded(0.72F));
  ui.fill(box, scene.theme.card, 12);
  ui.outline(box, scene.theme.border, 12);
  Rect inside = box.inset(20, 16);
  Rect head = inside.take_top(28, 12);
  const bool is_closed = button(ui, head.take_right(70), scene.words("status.close"));
  head.take_left(ui.text(head, scene.words(dialog.title()), ui.title().sized(18)), 16);
  if (dialog.is_warning()) {
    ui.text(head, scene.words("status.unsaved"), ui.label().sized(14).in(scene.theme.warning));
  }
  dialog.draw(scene, inside);
  dialog.is_new = false;
  if (is_closed) {
    pending_.push_back(Action::kDismiss);
  } else if (dialog.next || dialog.is_done) {
    dialog_ = std::unique_ptr(std::move(dialog.next));
  }
}

/// The gallery has no run to move in, and a number that is being typed has signs of its own.
bool App::is_allowed(Action action) const {
  using enum Action;
  if (starting_) {
    return action == kDismiss;  // an impatient key must not open some other lesson
  }
  if (shows_gallery_) {
    return std::ranges::contains(std::array{kGallery, kOpen, kTheme, kLanguage, kFullScreen,
                                            kSmaller, kLarger, kDismiss, kKeys},
                                 action);
  }
  return !teaching_ || !teaching_->panel.takes_digits() ||
         (action != kSlower && action != kOneStep && action != kOneBack);
}

void App::take_keys() {
  const bool is_typing = ImGui::GetIO().WantTextInput;
  for (const Action action : pressed_actions()) {
    const bool closes_dialog =
        dialog_ && (action == Action::kDismiss || (action == Action::kKeys && !is_typing));
    if (closes_dialog || action == Action::kQuit ||
        (!is_typing && !dialog_ && is_allowed(action))) {
      pending_.push_back(closes_dialog ? Action::kDismiss : action);
    }
  }
  if (is_typing || dialog_ || starting_) {
    return;
  }
  if (shows_gallery_) {
    gallery_->take_keys(preferences);
    return;
  }
  if (teaching_) {
    teaching_->panel.take_keys([this](Action action) { pending_.push_back(action); });
  }
  for (std::size_t view = 0;
       view < views_.size() && !(teaching_ && teaching_->panel.takes_digits()); ++view) {
    if (ImGui::IsKeyPressed(static_cast<ImGuiKey>(ImGuiKey_1 + view), false)) {
      show_view(view_types()[view].name);
    }
  }
}

void App::act(Action action) {
  using enum Action;
  constexpr float kZoomStep = 0.125F;
  switch (action) {
    case kSearch:
      dialog_ = make_search_dialog();
      break;
    case kWholeWay:
      dialog_ = session.key() ? make_lineage_dialog() : make_search_dialog();
      break;
    case kGallery:
      if (shows_gallery_) {
        shows_gallery_ = !teaching_;
      } else {
        show_gallery();
      }
      break;
    case kSandbox:
      leave_lesson();
      session.playhead.play();
      break;
    case kInput:
      dialog_ = make_input_dialog(session);
      break;
    case kEdit:
      dialog_ = make_code_dialog(session, !teaching_);
      break;
    case kOpen:
      dialog_ = make_file_dialog();
      break;
    case kKeys:
      dialog_ = make_keys_dialog();
      break;
    case kExport:
      dialog_ = make_export_dialog(std::bind_front(&App::start_export, this));
      break;
    case kPaste:
      if (const char* const text = ImGui::GetClipboardText(); text != nullptr && *text != '\0') {
        session.use_text(text);
      }
      break;
    case kPin:
      session.pinned = session.run();
      show_view("compare");
      break;
    case kTheme:
      preferences.theme = preferences.theme == "dark" ? "light" : "dark";
      break;
    case kLanguage:
      preferences.language = preferences.language == "en" ? "zh" : "en";
      break;
    case kFullScreen:
      preferences.full_screen = !preferences.full_screen;
      break;
    case kSmaller:
      preferences.zoom = std::max(kSmallestZoom, preferences.zoom - kZoomStep);
      break;
    case kLarger:
      preferences.zoom = std::min(1.0F, preferences.zoom + kZoomStep);
      break;
    case kDismiss:
      dismiss();
      break;
    case kQuit:
      wants_to_quit = !dialog_ || dialog_->agrees_to_close();
      break;
    default:
      move(action);
  }
}

void App::move(Action action) {
  using enum Action;
  Playhead& playhead = session.playhead;
  switch (action) {
    case kPlay:
      playhead.toggle();
      break;
    case kForward:
      teaching_ ? go_on_in_lesson() : session.step_forward(session.stride);
      break;
    case kBack:
      teaching_ ? teaching_->player.back() : session.step_back(session.stride);
      break;
    case kOneStep:
      session.step_forward(session.stride);
      break;
    case kOneBack:
      session.step_back(session.stride);
      break;
    case kNextTask:
      session.step_forward(Stride::kTask);
      break;
    case kLastTask:
      session.step_back(Stride::kTask);
      break;
    case kNextStage:
      session.step_forward(Stride::kStage);
      break;
    case kLastStage:
      session.step_back(Stride::kStage);
      break;
    case kStart:
      playhead.seek(0);
      break;
    case kEnd:
      playhead.seek(INT64_MAX);
      break;
    case kFaster:
      playhead.speed = std::min(kFastestSpeed, playhead.speed * 2);
      break;
    case kSlower:
      playhead.speed = std::max(kSlowestSpeed, playhead.speed / 2);
      break;
    case kClock:
      playhead.use_measured_clock(!playhead.moment().time);
      break;
    default:
      break;
  }
}

/// One thing at a time, from the front.
void App::dismiss() {
  if (dialog_ && !dialog_->agrees_to_close()) {
    return;
  }
  if (dialog_ || !memory.open_menu.empty()) {
    session.answer_consent(false);
    dialog_.reset();
    memory.open_menu.clear();
  } else if (starting_) {
    starting_.reset();
  } else if (session.progress() || session.is_sweeping()) {
    session.cancel_run();
  } else if (!session.error.empty()) {
    session.error.clear();
  } else if (!news_.empty()) {
    news_.clear();
    exporting_.cancel();
  } else if (session.key() && !shows_gallery_) {
    session.select_key(std::nullopt);
  } else {
    preferences.full_screen = false;
  }
}

void App::start_export(const ExportRequest& request) {
  if (request.path.extension() == ".png") {
    news_.clear();
    screenshot_ = request.path;
    return;
  }
  news_ = Words::in(preferences.language)("export.working", {{"file", request.path.native()}});
  exporting_.start(prepare_export(request, session, preferences, view_types()[view_].name));
}

std::optional<fs::path> App::take_screenshot_request() {
  return is_screenshot_drawn_ ? std::exchange(screenshot_, std::nullopt) : std::nullopt;
}

void App::report_saved(const std::expected<fs::path, std::string>& outcome) {
  news_ =
      outcome ? Words::in(preferences.language)("export.saved", {{"file", outcome->native()}}) : "";
  if (!outcome) {
    session.error = outcome.error();
  }
}

}  // namespace mrscope::gui
