#include <random>

#include "core/base/error.hpp"
#include "core/replay/lineage.hpp"
#include "core/replay/narration.hpp"
#include "core/trace/export.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/gui/headless.hpp"

namespace mrscope::fuzz {
namespace {

void tell(const Replay& replay, std::minstd_rand& random) {
  constexpr std::int64_t kMostSteps = 20;
  const Words& words = Words::in(random() % 2 == 0 ? "en" : "zh");
  const std::int64_t stride = 1 + (replay.story().size() / kMostSteps);
  std::optional<std::string> key;
  for (std::int64_t step = random() % stride; step < replay.story().size(); step += stride) {
    narrate(replay, {step}, words);
    narrate(replay, {step, replay.time_of(replay.story()[step])}, words);
    key = replay.key_of(replay.story()[step]).or_else([&] { return key; });
  }
  if (key && replay.job().detailed) {
    describe(replay, follow_key(replay, *key, {}), words, 10, [](std::string_view /*line*/) {});
  }
}

/// Each view at a moment of its own, in the middle of a step's motion, under the mouse.
void draw(const std::shared_ptr<const gui::Run>& run, std::minstd_rand& random) {
  test::Headless window(run);
  gui::Session& session = window.session;
  const Story& story = run->replay.story();
  session.pinned = run;
  for (const gui::ViewType& view : gui::view_types()) {
    window.app.show_view(view.name);
    session.playhead.use_measured_clock(random() % 4 == 0);
    // Every stage is as likely as any other, however few steps it has.
    const auto stage = static_cast<Stage>(random() % kStages);
    const std::int64_t steps = std::max<std::int64_t>(story.end(stage) - story.begin(stage), 1);
    session.playhead.seek(view.name == "table" ? story.size() - 2 - (random() % 12)
                                               : story.begin(stage) + (random() % steps) - 1);
    session.playhead.step_forward(Stride::kRecord);
    session.select_key(random() % 2 == 0 ? run->replay.key_of(session.step()) : std::nullopt);
    session.finish_work();
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(random() % 1280),
                                    static_cast<float>(random() % 720));
    window.frame(0.3);
  }
  session.finish_work();
}

}  // namespace

void look_at(const fs::path& path) {
  const std::shared_ptr<const gui::Run> run = gui::Run::from_trace(path);
  expect(!run->setup.trusted && !run->round.trusted, "a trace is never trusted");
  std::minstd_rand random(crc32(read_file(path)));
  try {
    constexpr std::array kExports{export_jsonl, export_csv, export_chrome};
    kExports[random() % kExports.size()](run->replay.trace(), [](std::string_view /*text*/) {});
    tell(run->replay, random);
    draw(run, random);
  } catch (const Error& late) {
    expect(false, late.what());  // in the middle of a frame, it would end the window
  }
}

}  // namespace mrscope::fuzz
