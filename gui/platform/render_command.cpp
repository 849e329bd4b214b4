#include "core/base/child_process.hpp"
#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/installation.hpp"
#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "gui/platform/launch.hpp"

namespace mrscope::gui {
namespace {

/// Draws until all that the picture asks for from the background has arrived.
Picture settled_picture(GlWindow& window, App& app, double seconds) {
  window.draw(app, seconds);
  while (app.session.is_busy()) {
    app.session.finish_work();
    window.draw(app, 0);
  }
  return window.read_picture();
}

std::vector<std::string> ffmpeg(std::initializer_list<std::string> words) {
  std::vector<std::string> command{companion_program("ffmpeg"), "-loglevel", "error", "-y"};
  command.append_range(words);
  return command;
}

/// Plays to step `last`, and rests a moment at both ends.
void film(GlWindow& window, App& app, std::int64_t last, int rate, ChildProcess& encoder,
          const std::atomic<bool>& cancel) {
  Playhead& playhead = app.session.playhead;
  Picture picture = settled_picture(window, app, 0);
  playhead.stops.steps = {last};
  const auto rest = [&](int frames) {
    for (; frames > 0; --frames) {
      encoder.write(picture.pixels);
    }
  };
  rest(rate / 2);
  if (playhead.moment().step != last || playhead.moment().time) {
    playhead.play();
  }
  while (playhead.is_moving() && !cancel) {
    const std::pair before(playhead.moment(), playhead.motion());
    playhead.advance(1.0 / rate);
    if (before != std::pair(playhead.moment(), playhead.motion())) {
      picture = settled_picture(window, app, 0);
    }
    rest(1);
  }
  rest(2 * rate);
}

void write_video(GlWindow& window, App& app, const WindowArguments& arguments, bool is_gif,
                 const std::atomic<bool>& cancel) {
  if (const std::string program = ffmpeg({}).front();
      !is_runnable(program) && !find_program(program, environment_variable("PATH").value_or(""))) {
    throw Error("a film needs ffmpeg, which is not on PATH. Install it, or draw a .png");
  }
  const Story& story = app.session.replay().story();
  const std::optional<Stage> stage = enumerator_named<Stage>(arguments.step);
  const std::optional<double> speed =
      parse_number<double>(arguments.speed.empty() ? "2" : arguments.speed);
  if (!speed || *speed < kSlowestSpeed || *speed > kFastestSpeed) {
    throw Refusal("--speed must be a number from {} to {}, not \"{}\"", kSlowestSpeed,
                  kFastestSpeed, arguments.speed);
  }
  app.session.playhead.speed = *speed;
  const std::int64_t last = arguments.step.empty() ? story.size() - 1 : app.session.moment().step;
  app.session.playhead.seek(stage ? story.begin(*stage) - 1 : 0);

  // A GIF's palette is chosen from all of its frames, so they go to a lossless film first.
  const TemporaryFolder folder;
  const int rate = is_gif ? 20 : 30;
  const PixelSize size = settled_picture(window, app, 0).size;
  const std::string movie = folder / "film.mp4";
  ChildProcess encoder(
      ffmpeg({"-f",        "rawvideo",
              "-pix_fmt",  "rgb24",
              "-s",        fmt::format("{}x{}", size.width, size.height),
              "-r",        fmt::to_string(rate),
              "-i",        "-",
              "-vf",       is_gif ? "null" : "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p",
              "-c:v",      is_gif ? "libx264rgb" : "libx264",
              "-crf",      is_gif ? "0" : "18",
              "-preset",   is_gif ? "ultrafast" : "veryfast",
              "-movflags", "+faststart",
              movie}));
  film(window, app, last, rate, encoder, cancel);
  encoder.finish(cancel);
  if (is_gif) {
    ChildProcess(ffmpeg({"-i", movie, "-vf", "fps=4,palettegen", folder / "palette.png"}))
        .finish(cancel);
    ChildProcess(ffmpeg({"-i", movie, "-i", folder / "palette.png", "-lavfi",
                         "paletteuse=dither=none:diff_mode=rectangle", folder / "film.gif"}))
        .finish(cancel);
  }
  const File finished = File::open(is_gif ? folder / "film.gif" : fs::path(movie));
  File::create(arguments.output).append_from(finished, 0, finished.size());
}

}  // namespace

ExitStatus render(const WindowArguments& arguments) {
  const std::atomic<bool>& interrupted = catch_interrupts();
  std::string extension;
  to_lower_case(fs::path(arguments.output).extension().native(), extension);
  std::optional<LessonSource> lesson = find_lesson(arguments);
  const bool is_handout = arguments.output.empty() || extension == ".html";
  if (is_handout && (!lesson || has_run_flags(arguments) || !arguments.stop.empty())) {
    throw Refusal(
        "name the picture or the video to write, as in -o run.png. A handout (.html) is of a whole "
        "lesson: `mrscope lessons` lists them");
  }
  if (!is_handout && extension != ".png" && extension != ".gif" && extension != ".mp4") {
    throw Refusal("the output must end in .png, .gif, .mp4 or .html, and {} does not",
                  arguments.output);
  }
  if (const fs::path folder = (fs::current_path() / arguments.output).parent_path();
      !fs::is_directory(folder)) {
    throw Refusal("cannot write {}: there is no folder {}", arguments.output, folder.native());
  }
  if (!arguments.stop.empty() && extension != ".png") {
    throw Refusal("a stop is one picture, so with --stop the output must end in .png");
  }
  if (is_handout || !arguments.stop.empty()) {
    print_result(printable(render_lesson(*lesson, arguments, is_handout, interrupted).native()) +
                 '\n');
    return kExitDone;
  }
  const bool is_still = extension == ".png";
  const PixelSize size =
      parse_pixel_size(arguments.size, is_still ? PixelSize{1920, 1080} : PixelSize{1280, 720});
  // To render a scenario is to ask for it to be run, as to check one is.
  const std::shared_ptr<const Run> run = load_run(arguments.source, true, interrupted);

  GlWindow window(GlWindow::Kind::kOffScreen, size);
  App app(run, {});
  app.session.show_round(app.session.rounds().size() - 1);
  stage_app(app, arguments, interrupted);
  if (app.session.awaiting_consent() != nullptr) {
    throw Refusal(
        "following a key through a trace this large runs the job's code again. Add --trust");
  }
  app.session.finish_work();
  if (const Lineage* const lineage = app.session.lineage();
      !arguments.key.empty() && (lineage == nullptr || !lineage->found())) {
    throw Error("{}", lineage == nullptr
                          ? app.session.error
                          : summarise(app.session.replay(), *lineage, Words::in("en")).first);
  }
  if (is_still) {
    settled_picture(window, app, 0).save_png(arguments.output);
  } else {
    write_video(window, app, arguments, extension == ".gif", interrupted);
  }
  print_result(printable(arguments.output) + '\n');
  return kExitDone;
}

}  // namespace mrscope::gui
