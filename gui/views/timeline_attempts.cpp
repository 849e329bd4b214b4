// The half of TimelineLanes that draws one attempt, with its phases, spills, fetches and calls.
#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/chip.hpp"
#include "gui/views/task_color.hpp"
#include "gui/views/timeline_lanes.hpp"

namespace mrscope::gui {
namespace {

/// Below this, a lane has no room for spills, fetches and calls.
constexpr float kLowestWithDetail = 36;
constexpr float kNarrowestEvent = 4;

/// "map 2", or "map 2 · backup · killed"
std::string attempt_label(const event::Attempt& attempt, const Words& words) {
  std::string label = task_name(attempt.task, words);
  if (attempt.cause != event::Cause::kFirst) {
    label += " · " + words(fmt::format("nodes.{}", name_of(attempt.cause)));
  }
  if (attempt.outcome != event::Outcome::kSucceeded) {
    label +=
        " · " + words(attempt.has_finished() ? "nodes.output_lost"
                                             : fmt::format("nodes.{}", name_of(attempt.outcome)));
  }
  return label;
}

/// For work that came to nothing. No colour would do: those mean partitions.
void draw_hatching(Canvas& ui, Rect rect, Color color) {
  constexpr int kApart = 8;
  ui.clipped(rect, [&] {
    for (int stroke = 0;
         static_cast<float>(stroke * kApart) < std::min(rect.w + rect.h, ui.screen().w); ++stroke) {
      const float x = std::max(rect.x, 0.0F) + static_cast<float>(stroke * kApart);
      ui.line({x, rect.y}, {x - rect.h, rect.bottom()}, color, 1.5F);
    }
  });
}

}  // namespace

Pointer TimelineLanes::draw_span(Scene& scene, const event::Timed& event, Rect tier, Color color,
                                 const std::string& label) {
  Rect rect = place(event, tier);
  rect.w -= rect.w > 3 ? 1 : 0;
  scene.ui.fill(
      rect,
      rect.w > 14 && rect.h > 7 ? scene.theme.soft(color) : scene.theme.card.towards(color, 0.7F),
      rect.w > 8 && rect.h > 5 ? 3 : 0);
  if (rect.w > 26 && rect.h > 11) {
    scene.ui.text(rect.inset(5, 0), label,
                  scene.ui.label().sized(std::clamp(rect.h * 0.66F, 10.5F, 12.5F)));
  }
  const Pointer pointer = scene.ui.pointer(rect);
  if (pointer.hovered) {
    scene.ui.outline(rect, scene.theme.text, 3);
    scene.ui.tooltip(fmt::format("{}: {}", label, format_duration(event.duration())));
  }
  if (pointer.double_clicked) {
    zoom_to(event);
  }
  return pointer;
}

template <class E>
void TimelineLanes::draw_events(Scene& scene, std::span<const E> all, Rect tier, Color color,
                                std::string_view noun, auto label_of) {
  const Nanos narrowest = time_at(area_.x + kNarrowestEvent) - time_at(area_.x);
  for (auto first = std::ranges::lower_bound(all, time_at(area_.x), {}, &E::end);
       first != all.end() && first->start <= time_at(area_.right());) {
    auto end = first + 1;
    // Leap over all that ends within a few pixels, for as long as that finds more.
    for (auto further = end; first->duration() < narrowest; end = further) {
      further =
          std::ranges::upper_bound(end, all.end(), std::prev(end)->end + narrowest, {}, &E::end);
      if (further == end) {
        break;
      }
    }
    draw_span(scene, {{}, first->start, std::prev(end)->end}, tier, color,
              end - first == 1 ? label_of(*first) : scene.words.count(end - first, noun));
    first = end;
  }
}

void TimelineLanes::draw_calls(Scene& scene, TaskId reducer, Rect tier) {
  const auto phases = scene.trace.of<event::Phase>(reducer);
  const std::int64_t calls = scene.trace.call_count(reducer.index);
  if (calls == 0 || phases.empty()) {
    return;
  }
  const std::int64_t first = scene.trace.calls_ended_by(reducer.index, time_at(area_.x));
  const std::int64_t end =
      std::min(calls, scene.trace.calls_ended_by(reducer.index, time_at(area_.right())) + 1);
  if (static_cast<float>(end - first) * kNarrowestEvent > place(phases.back(), tier).w) {
    draw_span(scene, phases.back(), tier, task_color(scene.theme, reducer),
              scene.words.count(end - first, "call"));
    return;
  }
  for (std::int64_t index = first; index < end; ++index) {
    const event::ReduceCall& call = scene.trace.call(reducer.index, index);
    const std::string label =
        fmt::format("{} ×{}", visible_key(call.key), format_count(call.values));
    if (const Pointer pointer =
            draw_span(scene, call, tier, task_color(scene.theme, reducer), label);
        pointer.clicked) {
      scene.select_key(std::string(call.key));
    }
    if (scene.is_lit(call.key)) {
      scene.ui.outline(place(call, tier), scene.theme.text, 3, 1.5F);
    }
  }
}

void TimelineLanes::draw_attempt(Scene& scene, const event::Attempt& attempt, Rect lane,
                                 bool is_critical) {
  const Words& words = scene.words;
  const TaskId task = attempt.task;
  const Color color = attempt.outcome == event::Outcome::kFailed   ? scene.theme.error
                      : attempt.outcome == event::Outcome::kKilled ? scene.theme.muted
                                                                   : task_color(scene.theme, task);
  const bool has_detail = lane.h >= kLowestWithDetail || !scene.trace.has_nodes();
  const bool has_phases = lane.h >= 12;
  const float tier = has_detail ? (lane.h / 3) - 1.5F : has_phases ? lane.h - 4 : lane.h;
  const Rect top = lane.take_top(tier, has_detail ? 1.5F : 1);
  if (draw_span(scene, attempt, top, color, attempt_label(attempt, words)).clicked) {
    scene.session.select_task(task);
  }
  const Rect whole = place(attempt, top);
  if (is_critical) {
    scene.ui.fill({whole.x, whole.y - (has_detail ? 4 : 2), whole.w, has_detail ? 2.5F : 1.5F},
                  scene.theme.text);
  }
  if (scene.session.task() == task && has_phases) {
    scene.ui.outline(whole, scene.theme.accent, 3, 1.5F);
  }
  if (attempt.outcome != event::Outcome::kSucceeded && has_phases) {
    draw_hatching(scene.ui, whole, color.faded(0.22F));
    scene.ui.fill({whole.right() - 4, whole.y, 3, whole.h}, scene.theme.error);
  }
  if (whole.w < 4 * kNarrowestEvent || !has_phases) {
    return;
  }
  const Rect middle = has_detail ? lane.take_top(tier, 1.5F) : lane;
  for (const event::Phase& phase : scene.trace.of<event::Phase>(attempt)) {
    if (phase.end >= time_at(area_.x) && phase.start <= time_at(area_.right())) {
      draw_span(scene, phase, middle, color,
                words(fmt::format("timeline.phase_{}", name_of(phase.phase))));
    }
  }
  if (has_detail) {
    draw_inside(scene, attempt, lane, color);
  }
}

void TimelineLanes::draw_inside(Scene& scene, const event::Attempt& attempt, Rect tier,
                                Color color) {
  const Words& words = scene.words;
  const Trace& trace = scene.trace;
  draw_events(
      scene, trace.of<event::Spill>(attempt), tier, scene.theme.accent, "spill",
      [&](const event::Spill& spill) { return words("inside.spill", {{"n", spill.spill}}); });
  draw_events(scene, trace.of<event::MergePass>(attempt), tier, scene.theme.accent, "merge",
              [&](const event::MergePass& pass) {
                return words("timeline.merge", {{"partition", pass.partition}});
              });
  std::span<const event::Fetch> fetches = trace.of<event::Fetch>(attempt);
  if (trace.has_nodes()) {
    const auto [sorted, is_new] = fetches_by_time_.try_emplace(&attempt, std::from_range, fetches);
    if (is_new) {
      std::ranges::sort(sorted->second, {}, &event::Fetch::end);
    }
    fetches = sorted->second;
  }
  draw_events(scene, fetches, tier, color, "fetch", [&](const event::Fetch& fetch) {
    return fetch.maps > 1
               ? words.count(fetch.maps, "fetch")
               : words("timeline.fetch", {{"map", task_name(TaskId::map(fetch.map), words)}});
  });
  if (!attempt.task.is_map() && &attempt == trace.last<event::Attempt>(attempt.task)) {
    draw_calls(scene, attempt.task, tier);
  }
}

}  // namespace mrscope::gui
