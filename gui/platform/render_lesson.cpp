// `render` of a lesson: its handout, or a picture of one stop.
#include "core/lesson/handout.hpp"
#include "core/replay/narration.hpp"
#include "gui/platform/launch.hpp"

namespace mrscope::gui {
namespace {

/// With the lesson at rest: its runs made, and the way to its stop behind it.
Picture picture_at_rest(GlWindow& window, App& app) {
  constexpr double kLongEnough = 100;
  for (int frames = 0; frames < 2 || app.needs_frames(); ++frames) {
    app.finish_work();
    window.draw(app, kLongEnough);
  }
  if (app.lesson() == nullptr) {
    throw Error("{}", app.session.error);
  }
  const LessonPlayer& player = *app.lesson();
  const Told* const told = player.told();
  if (told == nullptr || !told->doubts.empty()) {
    throw Error("{}:{}: {}. `mrscope check` lists all that is wrong with the lesson",
                player.lesson().path.native(), player.lesson().stops[player.stop()].line,
                told == nullptr ? player.problem() : told->doubts.front());
  }
  return window.read_picture();
}

HandoutStop::Picture illustration(GlWindow& window, App& app) {
  const std::string png = picture_at_rest(window, app).png(Picture::Effort::kSmallest);
  const Words& words = Words::in(app.preferences.language);
  const LessonPlayer& player = *app.lesson();
  const Told::Shot& shot = *player.shot();
  HandoutStop::Picture picture{png};
  const std::vector<Lesson::Variant>& variants = player.lesson().variants;
  if (shot.picture->is_board) {
    picture.caption = words(fmt::format("board.{}", shot.picture->name));
  } else {
    picture.caption =
        (variants.size() > 1 ? variants[shot.run].label.in(words.language()) + " · " : "") +
        narrate(app.session.replay(), app.session.moment(), words).headline;
  }
  picture.description = words("handout.picture", {{"caption", picture.caption}});
  return picture;
}

std::string draw_handout(GlWindow& window, App& app, const std::string& command,
                         const std::atomic<bool>& cancel) {
  app.shows_only_view = true;
  picture_at_rest(window, app);
  LessonPlayer& player = *app.lesson();
  std::vector<HandoutStop> stops;
  for (std::size_t index = 0; index < player.lesson().stops.size(); ++index) {
    if (cancel) {
      throw Error("the handout was interrupted");
    }
    player.go_to(index);
    HandoutStop& stop = stops.emplace_back();
    if (player.open_question() != nullptr) {
      stop.question = illustration(window, app);
      player.answer(std::nullopt);
    }
    stop.picture = illustration(window, app);
    stop.told = *player.told();
  }
  return handout_html(player.lesson(), stops, app.preferences.language, command);
}

/// A name that the user did not choose must not cost them a file.
fs::path handout_path(const LessonSource& source, const std::string& output) {
  fs::path path =
      output.empty() ? source.lesson.path.filename().replace_extension(".html") : fs::path(output);
  if (output.empty() && fs::exists(path) && !read_file(path, kKiB).contains(kHandoutMark)) {
    throw Refusal("{} exists and is no handout. Name the file to write with -o", path.native());
  }
  return path;
}

}  // namespace

fs::path render_lesson(LessonSource source, const WindowArguments& arguments, bool is_handout,
                       const std::atomic<bool>& cancel) {
  fs::path path = handout_path(source, arguments.output);
  const std::string command =
      fmt::format("mrscope view {}",
                  source.entry ? source.entry->name : source.lesson.path.filename().native());
  const std::size_t stop = is_handout ? 0 : parse_stop(arguments.stop, source.lesson);
  PixelSize size = parse_pixel_size(arguments.size, {1920, 1080});
  size.height = is_handout ? size.width * 3 / 8 : size.height;  // the view without the bars

  GlWindow window(GlWindow::Kind::kOffScreen, size);
  App app(Run::make(demo_scenario()), {.theme = is_handout ? "light" : "dark"});
  choose_look(app, arguments);
  source.lesson.trust();  // to render a lesson is to ask for it to be run
  open_lesson(app, std::move(source), stop);
  if (is_handout) {
    write_file(path, draw_handout(window, app, command, cancel));
    return path;
  }
  picture_at_rest(window, app);
  if (!arguments.stop.ends_with('?')) {
    app.lesson()->answer(std::nullopt);
  }
  picture_at_rest(window, app).save_png(path);
  return path;
}

}  // namespace mrscope::gui
