#include "gui/platform/launch.hpp"

#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"

namespace mrscope::gui {
namespace {

/// A stage is shown as it is when its last step has happened.
std::int64_t parse_step(const std::string& text, const Story& story) {
  if (text == "end") {
    return story.size() - 1;
  }
  if (const std::optional<Stage> stage = enumerator_named<Stage>(text)) {
    return story.end(*stage) - 1;
  }
  const std::optional<std::int64_t> step = parse_number<std::int64_t>(text);
  if (!step || *step < 0 || *step >= story.size()) {
    throw Refusal("--step must be a number from 0 to {}, end, or one of {}, not \"{}\"",
                  story.size() - 1, fmt::join(names_of(Stage()), ", "), text);
  }
  return *step;
}

}  // namespace

std::shared_ptr<const Run> load_run(const fs::path& path, bool is_trusted,
                                    const std::atomic<bool>& cancel) {
  if (const auto entry = fs::exists(path) ? std::nullopt : find_in_course(path.native())) {
    return Run::make(load_from_course(*entry).variants.front().scenario, {.cancel = &cancel});
  }
  const SourceKind kind = kind_of_source(path);
  if ((kind == SourceKind::kInput || kind == SourceKind::kJob) && fs::is_regular_file(path)) {
    throw Refusal(
        "{} is not an mrscope trace or scenario. Run a job with `mrscope run`, and give its OUT",
        path.native());
  }
  if (kind != SourceKind::kScenario) {
    return Run::from_trace(path);
  }
  Scenario scenario = load_scenario(path);
  scenario.trusted = is_trusted;
  return Run::make(scenario, {.cancel = &cancel});
}

std::optional<LessonSource> find_lesson(const WindowArguments& arguments) {
  const std::string& source = arguments.source;
  std::optional<LessonSource> found;
  const bool is_file = fs::exists(source);
  if (const auto entry = is_file ? std::nullopt : find_in_course(source)) {
    found = {load_from_course(*entry), entry};
  } else if (is_file && kind_of_source(source) == SourceKind::kScenario) {
    found =
        load_lesson(source).transform([](const Lesson& lesson) { return LessonSource{lesson}; });
  }
  if (!arguments.stop.empty() && (!found || has_run_flags(arguments))) {
    throw Refusal(
        "{}", found
                  ? "a stop says what to show by itself, so --stop takes no --step, --view or --key"
                  : "--stop is for a lesson, which is a scenario with [[stop]] in it");
  }
  return found;
}

std::size_t parse_stop(std::string_view text, const Lesson& lesson) {
  const auto stop = parse_number<std::size_t>(text.empty() ? "1" : text.substr(0, text.find('?')));
  if (!stop || *stop < 1 || *stop > lesson.stops.size()) {
    throw Refusal("--stop must be from 1 to {}, not \"{}\"", lesson.stops.size(), text);
  }
  return *stop - 1;
}

void open_lesson(App& app, LessonSource source, std::optional<std::size_t> stop) {
  if (source.entry) {
    app.start_lesson(*source.entry, stop);
  } else {
    app.start_lesson(std::move(source.lesson), stop.value_or(0));
  }
}

PixelSize parse_pixel_size(const std::string& text, PixelSize by_default) {
  constexpr int kSmallest = 180;
  constexpr int kLargest = 8192;
  if (text.empty()) {
    return by_default;
  }
  const std::size_t cross = std::min(text.find_first_of("xX"), text.size() - 1);
  const PixelSize size{parse_number<int>(text.substr(0, cross)).value_or(0),
                       parse_number<int>(text.substr(cross + 1)).value_or(0)};
  if (std::min(size.width, size.height) < kSmallest ||
      std::max(size.width, size.height) > kLargest) {
    throw Refusal("--size must be like 1920x1080, each side from {} to the limit of {}, not \"{}\"",
                  kSmallest, kLargest, text);
  }
  return size;
}

void choose_look(App& app, const WindowArguments& arguments) {
  if (!arguments.theme.empty()) {
    app.preferences.theme = arguments.theme;
  }
  if (!arguments.language.empty()) {
    app.preferences.language = arguments.language;
  }
  app.session.shows_java = arguments.java;
  app.shows_only_view = app.shows_only_view || arguments.bare;
}

bool has_run_flags(const WindowArguments& arguments) {
  return !(arguments.view + arguments.step + arguments.key + arguments.clock + arguments.pin +
           arguments.round)
              .empty();
}

void stage_app(App& app, const WindowArguments& arguments, const std::atomic<bool>& cancel) {
  Session& session = app.session;
  choose_look(app, arguments);
  if (!arguments.view.empty()) {
    app.show_view(arguments.view);
  }
  if (!arguments.pin.empty()) {
    session.pinned = load_run(arguments.pin, arguments.trust || !arguments.output.empty(), cancel);
  } else if (const std::optional<Scenario> variant = compared_variant(session.setup())) {
    session.pinned = Run::make(*variant, {.cancel = &cancel});
    session.has_new_variant = arguments.view.empty();
  }
  if (!arguments.round.empty()) {
    const std::size_t round = parse_number<std::size_t>(arguments.round).value_or(0);
    if (round < 1 || round > session.rounds().size()) {
      throw Refusal("--round must be from 1 to {}, not \"{}\"", session.rounds().size(),
                    arguments.round);
    }
    session.show_round(round - 1);
  }
  if (arguments.trust) {
    session.trust();
  }
  if (arguments.step.empty() && !arguments.output.empty()) {
    session.playhead.seek(INT64_MAX);
  }
  if (!arguments.step.empty()) {
    session.playhead.seek(parse_step(arguments.step, session.replay().story()));
  }
  session.playhead.use_measured_clock(arguments.clock.empty() && arguments.step.empty()
                                          ? !session.replay().trace().has_records()
                                          : arguments.clock == "measured");
  if (!arguments.key.empty()) {
    session.select_key(arguments.key);
  }
}

}  // namespace mrscope::gui
