#include "gui/panels/transport.hpp"

#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "gui/model/preferences.hpp"

namespace mrscope::gui {
namespace {

void draw_buttons(Scene& scene, Rect area) {
  Canvas& ui = scene.ui;
  Playhead& playhead = scene.session.playhead;
  for (const int side : {-1, 1}) {
    const auto s = static_cast<float>(side);
    const Point at{area.center().x + (s * 43), area.center().y};
    const Pointer pointer =
        ui.control(Rect{at.x, at.y}.centered(36, 40),
                   scene.words(side < 0 ? "transport.back" : "transport.forward"));
    const Color color = pointer.hovered ? scene.theme.accent : scene.theme.text;
    ui.triangle({at.x - (s * 8), at.y - 8}, {at.x + (s * 5), at.y}, {at.x - (s * 8), at.y + 8},
                color);
    ui.fill({at.x + (s * 7) - 1.3F, at.y - 8, 2.6F, 16}, color);
    if (pointer.clicked) {
      scene.later.emplace_back(
          std::bind_front(side < 0 ? &Session::step_back : &Session::step_forward, &scene.session,
                          scene.session.stride));
    }
  }
  const Point at = area.center();
  const Pointer pointer =
      ui.control(area.centered(40, 40),
                 scene.words(playhead.is_playing() ? "transport.pause" : "transport.play"));
  ui.disc(at, 19, scene.theme.accent.towards(scene.theme.text, pointer.hovered ? 0.2F : 0));
  if (playhead.is_playing()) {
    ui.fill({at.x - 6.5F, at.y - 8, 4.5F, 16}, scene.theme.on_colour, 1);
    ui.fill({at.x + 2, at.y - 8, 4.5F, 16}, scene.theme.on_colour, 1);
  } else {
    ui.triangle({at.x - 5.5F, at.y - 9}, {at.x + 10, at.y}, {at.x - 5.5F, at.y + 9},
                scene.theme.on_colour);
  }
  if (pointer.clicked) {
    playhead.toggle();
  }
}

void draw_track(Scene& scene, Rect part, float done, bool has_knob) {
  const Rect track{part.x, part.center().y + 7, part.w, 6};
  scene.ui.fill(track, scene.theme.border, 3);
  scene.ui.fill({track.x, track.y, track.w * std::clamp(done, 0.0F, 1.0F), track.h},
                scene.theme.accent, 3);
  if (has_knob) {
    scene.ui.on_top([&scene, track, done] {
      scene.ui.disc({track.x + (track.w * done), track.center().y}, 7, scene.theme.text);
    });
  }
}

Rect label_of(Rect part) { return {part.x, part.center().y - 19, part.w + 4, 18}; }

// A stage's width grows with the logarithm of its steps, so that a million calls leave room for the
// rest.
void draw_stages(Scene& scene, Rect area) {
  constexpr float kBetween = 4;
  const Story& story = scene.replay.story();
  const auto steps_in = [&](Stage stage) { return story.end(stage) - story.begin(stage); };
  const auto weight = [&](Stage stage) {
    return std::log2(1 + static_cast<float>(steps_in(stage)));
  };
  constexpr float kForLabel = 52;
  float total = 0;
  float spare = area.w;
  for (int stage = 0; stage < kStages; ++stage) {
    total += weight(static_cast<Stage>(stage));
    spare -= steps_in(static_cast<Stage>(stage)) > 0 ? kForLabel : 0;
  }
  const float unit = spare / total;
  const bool is_held = scene.ui.pointer(area.inset(-8, 0)).held;
  const float mouse = std::clamp(scene.ui.mouse().x, area.x, area.right() - 0.1F);
  for (int index = 0; index < kStages; ++index) {
    const auto stage = static_cast<Stage>(index);
    if (steps_in(stage) == 0) {
      continue;
    }
    const Rect part = area.take_left(kForLabel + (weight(stage) * unit) - kBetween, kBetween);
    const bool is_current = stage == scene.step.stage;
    scene.ui.text(label_of(part), scene.words(fmt::format("stage.{}", name_of(stage))),
                  is_current ? scene.ui.label().bold() : scene.ui.label().in(scene.theme.muted));
    const auto done = static_cast<double>(scene.moment.step - story.begin(stage)) + scene.motion;
    draw_track(scene, part, share(done, steps_in(stage)), is_current);
    if (is_held && mouse >= part.x && mouse < part.right() + kBetween) {
      const auto step = static_cast<std::int64_t>((mouse - part.x) / part.w *
                                                  static_cast<double>(steps_in(stage)));
      scene.session.playhead.seek(story.begin(stage) + std::min(step, steps_in(stage) - 1));
    }
  }
}

void draw_time(Scene& scene, Rect area) {
  const Nanos whole = scene.trace.end().end_ns;
  scene.ui.text(label_of(area), format_duration(*scene.moment.time), scene.ui.label().bold());
  scene.ui.text(label_of(area).inset(4, 0), format_duration(whole),
                scene.ui.label().in(scene.theme.muted).right());
  draw_track(scene, area, share(*scene.moment.time, whole), true);
  if (scene.ui.pointer(area.inset(-8, 0)).held) {
    scene.session.playhead.seek_time(
        std::llround(static_cast<double>(whole) * (scene.ui.mouse().x - area.x) / area.w));
  }
}

std::vector<MenuItem> speed_items(Playhead& playhead) {
  std::vector<MenuItem> items;
  for (int doublings = 0; std::ldexp(kSlowestSpeed, doublings) <= kFastestSpeed; ++doublings) {
    const double speed = std::ldexp(kSlowestSpeed, doublings);
    items.emplace_back(
        fmt::format("{}×", speed), "", [&playhead, speed] { playhead.speed = speed; },
        speed == playhead.speed);
  }
  return items;
}

void draw_stepping(Scene& scene, Rect rect) {
  const std::string name = scene.words("transport.stepping");
  const auto stride_name = [&scene](Stride stride) {
    return scene.words(fmt::format("stride.{}", name_of(stride)));
  };
  if (menu_button(scene.ui, rect, name, stride_name(scene.session.stride))) {
    scene.ui.memory.open_menu = name;
  }
  popup(scene.ui, name, rect, {330, 200}, [&scene, stride_name](Rect box) {
    box = box.inset(8, 4);
    scene.ui.text(box.take_top(26), scene.words("stride.title"), scene.ui.label().bold());
    const std::array strides{stride_name(Stride::kRecord), stride_name(Stride::kTask),
                             stride_name(Stride::kStage)};
    if (const auto chosen = segments(scene.ui, box.take_top(28, 6), strides,
                                     static_cast<std::size_t>(scene.session.stride))) {
      scene.session.stride = static_cast<Stride>(*chosen);
    }
    scene.ui.text(box.take_top(26), scene.words("stop.title"), scene.ui.label().bold());
    draw_stops(scene, box, 1);
  });
}

}  // namespace

void draw_transport(Scene& scene, Rect area) {
  Playhead& playhead = scene.session.playhead;
  scene.ui.fill(area, scene.theme.card);
  area = area.inset(16, 0);
  draw_buttons(scene, area.take_left(116, kGap));
  dropdown(scene.ui, area.take_left(66, 6).centered(66, 28), scene.words("transport.speed"),
           fmt::format("{}×", playhead.speed), [&] { return speed_items(playhead); });
  draw_stepping(scene, area.take_left(100, 20).centered(100, 28));
  const std::array clocks{
      scene.words("transport.story"),
      scene.words(scene.replay.job().origin == event::Origin::kSimulation ? "origin.simulation"
                                                                          : "transport.measured")};
  if (const auto clock = segments(scene.ui, area.take_right(146, 20).centered(146, 28), clocks,
                                  scene.moment.time ? 1 : 0)) {
    playhead.use_measured_clock(*clock == 1);
  }
  (scene.moment.time ? draw_time : draw_stages)(scene, area);
}

void draw_stops(Scene& scene, Rect area, int columns) {
  Stops& stops = scene.session.playhead.stops;
  const std::optional<std::string>& key = scene.session.key();
  bool on_key = scene.session.stops_on_key();
  const std::array<std::pair<bool*, std::string>, 4> ticks{{
      {&stops.spill, scene.words("stop.spill")},
      {&stops.task, scene.words("stop.task")},
      {&stops.stage, scene.words("stop.stage")},
      {&on_key,
       key ? scene.words("stop.key", {{"key", in_quotes(*key, 12)}}) : scene.words("stop.any_key")},
  }};
  const float width = area.w / static_cast<float>(columns);
  for (int index = 0; const auto& [is_on, label] : ticks) {
    const auto [row, column] = std::div(index++, columns);
    const Rect rect{area.x + (width * static_cast<float>(column)),
                    area.y + (22.0F * static_cast<float>(row)), width, 22};
    if (checkbox(scene.ui, rect, *is_on, label)) {
      scene.session.stop_on_key(on_key);
    }
  }
}

}  // namespace mrscope::gui
