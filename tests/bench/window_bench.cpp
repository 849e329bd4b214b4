// Times the window's own work on a trace, with no GL: opening it, building frames, and seeking.
// Prints one "name milliseconds" a line, for window.py.
#include <random>

#include "tests/gui/headless.hpp"

namespace mrscope::test {
namespace {

void report(std::string_view name, std::vector<Nanos> times, double quantile) {
  std::ranges::sort(times);
  const Nanos time =
      times[static_cast<std::size_t>(quantile * static_cast<double>(times.size() - 1))];
  fmt::print("{} {:.3f}\n", name, static_cast<double>(time) / 1e6);
}

Nanos timed(auto&& work) {
  const Stopwatch clock;
  work();
  return clock.elapsed();
}

/// Plays through every stage of every view, on both clocks, and then jumps about.
void time_views(Headless& window) {
  constexpr int kFramesInStage = 150;
  constexpr int kSeeks = 200;
  Playhead& playhead = window.session.playhead;
  const Story& story = window.session.replay().story();
  std::mt19937_64 random(1);
  std::vector<Nanos> seeks;
  for (const gui::ViewType& view : gui::view_types()) {
    window.app.show_view(view.name);
    std::vector<Nanos> frames;
    for (int stage = 0; stage < 2 * kStages; ++stage) {
      playhead.use_measured_clock(stage >= kStages);
      playhead.seek(story.begin(static_cast<Stage>(stage % kStages)));
      window.settle();
      playhead.play();
      for (int frame = 0; frame < kFramesInStage; ++frame) {
        frames.push_back(timed([&] { window.frame(1.0 / 60); }));
      }
    }
    report(fmt::format("frame:{}", view.name), frames, 0.99);
    playhead.use_measured_clock(false);
    for (int seek = 0; seek < kSeeks; ++seek) {
      const auto stage = static_cast<Stage>(random() % kStages);
      const std::int64_t step =
          story.begin(stage) +
          static_cast<std::int64_t>(random() % (1 + story.end(stage) - story.begin(stage)));
      seeks.push_back(timed([&] {
        playhead.seek(step);
        window.frame();
      }));
    }
  }
  report("seek", seeks, 1);
}

void time_changes(Headless& window) {
  std::vector<Nanos> changes;
  for (int change = 0; change < 20; ++change) {
    changes.push_back(timed([&] {
      window.session.set("reducers", fmt::to_string(1 + (change % 8)));
      window.session.finish_work();
      window.frame();
    }));
  }
  report("change", changes, 1);
}

}  // namespace
}  // namespace mrscope::test

int main(int argc, char** argv) {
  using namespace mrscope;
  if (argc != 2) {
    fmt::print(stderr, "usage: window_bench TRACE\n");
    return 2;
  }
  std::shared_ptr<const gui::Run> run;
  test::report("open", {test::timed([&] { run = gui::Run::from_trace(argv[1]); })}, 1);
  test::Headless window(run, {1920, 1080});
  window.app.memory.transcript = nullptr;
  window.session.pinned = run;
  test::time_views(window);
  if (run->replay.job().detailed) {
    test::time_changes(window);
  }
}
