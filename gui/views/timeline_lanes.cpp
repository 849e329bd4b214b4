#include "gui/views/timeline_lanes.hpp"

#include "core/base/numbers.hpp"
#include "core/replay/cluster_narration.hpp"
#include "gui/views/task_color.hpp"

namespace mrscope::gui {
namespace {

constexpr float kThreadLabels = 70;
constexpr float kSlotLabels = 96;
constexpr double kShortestSpan = 100;

}  // namespace

float TimelineLanes::x_of(Nanos time) const {
  return area_.x + (area_.w * static_cast<float>(std::clamp(
                                  (static_cast<double>(time) - start_) / span_, -1.0, 2.0)));
}

Nanos TimelineLanes::time_at(float x) const {
  return static_cast<Nanos>(start_ + (span_ * (x - area_.x) / area_.w));
}

Rect TimelineLanes::place(const event::Timed& event, Rect tier) const {
  const float left = std::max(x_of(event.start), area_.x - 2);
  return {left, tier.y, std::max(std::min(x_of(event.end), area_.right() + 2) - left, 0.8F),
          tier.h};
}

Rect TimelineLanes::lane_of(std::int64_t thread) const {
  const std::int64_t lane = std::ranges::lower_bound(shown_, thread) - shown_.begin();
  return Rect{area_.x, area_.y + (lane_height_ * static_cast<float>(lane - first_lane_)), area_.w,
              lane_height_}
      .inset(0, lane_height_ * 0.12F);
}

void TimelineLanes::zoom_to(const event::Timed& event) {
  span_ = std::max(kShortestSpan, 1.2 * static_cast<double>(event.duration()));
  start_ = (static_cast<double>(event.start + event.end) - span_) / 2;
}

void TimelineLanes::load(const Replay& replay) {
  constexpr std::int64_t kRowsOfEachKind = 36;
  *this = {};
  for (const event::Incident& incident : replay.trace().all<event::Incident>()) {
    if (incident.what >= event::What::kNodeSlowed) {
      node_incidents_.emplace(incident.node, &incident);
    }
  }
  const std::int64_t threads = replay.job().threads;
  for (std::int64_t thread = 0; thread < threads; ++thread) {
    const event::Node* const node = node_of_thread(replay.trace().all<event::Node>(), thread);
    if (node == nullptr || node->first_thread == thread || !replay.lane(thread).empty()) {
      shown_.push_back(thread);
    }
  }
  if (std::ssize(shown_) <= 2 * kRowsOfEachKind) {
    return;
  }
  // Of each row of slots, the one that finishes last, so that no straggler is folded away.
  std::vector<std::pair<Nanos, std::int64_t>> latest(2 * kRowsOfEachKind, {-1, 0});
  for (const event::Attempt& attempt : replay.trace().all<event::Attempt>()) {
    auto& row = latest[(attempt.task.is_map() ? 0 : kRowsOfEachKind) +
                       (attempt.thread * kRowsOfEachKind / threads)];
    row = std::max(row, {attempt.end, attempt.thread});
  }
  for (const auto& [end, thread] : latest) {
    if (end >= 0 && !std::ranges::contains(folded_, thread)) {
      folded_.push_back(thread);
    }
  }
}

void TimelineLanes::draw(Scene& scene, Rect area, std::span<const event::Attempt* const> critical) {
  const auto nodes = scene.trace.all<event::Node>();
  Rect labels = area.take_left(nodes.empty() ? kThreadLabels : kSlotLabels);
  const Rect axis = area.take_top(22);
  labels.take_top(axis.h);
  area_ = area;
  const std::int64_t lanes = std::ssize(shown_);
  lane_height_ =
      std::clamp(area.h / static_cast<float>(lanes), nodes.empty() ? 26.0F : 21.0F, 120.0F) - 0.01F;
  steer(scene, axis);
  draw_axis(scene, axis);
  if (can_fold() && is_folded) {
    draw_folded(scene, labels);
  } else {
    scrolling_rows(
        scene.ui, labels, lane_height_, lanes, first_lane_, [&](std::int64_t lane, Rect label) {
          const std::int64_t thread = shown_[lane];
          const event::Node* const node = node_of_thread(nodes, thread);
          if (node == nullptr) {
            scene.ui.text(label, scene.words("timeline.thread", {{"n", thread}}), scene.ui.muted());
          } else if (thread == node->first_thread || lane == first_lane_) {
            scene.ui.text(label, node_name(scene.trace, node - nodes.data(), scene.words),
                          scene.ui.label().sized(12.5F));
            scene.ui.fill({label.x, label.y - 1, area_.right() - label.x, 1}, scene.theme.raised);
          }
          scene.ui.clipped(area_, [&] { draw_lane(scene, thread, lane_of(thread), critical); });
        });
    scene.ui.clipped(area_, [&] { draw_fetch_arrows(scene); });
  }
  const float now = x_of(scene.replay.cluster_time(scene.moment));
  if (now >= area_.x && now <= area_.right() + 0.5F) {
    scene.ui.fill({now - 0.75F, area_.y - 3, 1.5F, area_.h + 3}, scene.theme.text);
    scene.ui.disc({now, area_.y - 2}, 4, scene.theme.text);
  }
}

void TimelineLanes::draw_folded(Scene& scene, Rect labels) {
  scene.ui.paragraph(
      labels.take_left(labels.w - 8),
      scene.words("nodes.folded",
                  {{"slots", scene.words.count(scene.replay.job().threads, "slot")}}),
      scene.ui.muted());
  const float pitch = area_.h / static_cast<float>(folded_.size());
  scene.ui.clipped(area_, [&] {
    for (Rect rows = area_; const std::int64_t thread : folded_) {
      draw_lane(scene, thread, rows.take_top(pitch * 0.75F, pitch * 0.25F), {});
    }
  });
}

/// A tint from when it is slowed or dies, and a line where its disk is wiped.
void TimelineLanes::draw_node_health(Scene& scene, std::int64_t node, Rect lane) const {
  lane = lane.inset(0, -lane.h * 0.16F);
  for (auto [next, end] = node_incidents_.equal_range(node); next != end; ++next) {
    const event::Incident& incident = *next->second;
    const auto back = std::find_if(next, end, [](const auto& later) {
      return later.second->what == event::What::kNodeRestarted;
    });
    const bool is_slowed = incident.what == event::What::kNodeSlowed;
    const Nanos until = is_slowed || back == end ? scene.trace.end().end_ns : back->second->time_ns;
    const Color color = is_slowed ? scene.theme.warning : scene.theme.error;
    if (incident.what != event::What::kNodeLost) {
      const Rect span = place({{}, incident.time_ns, until}, lane);
      scene.ui.fill(span, color.faded(0.1F));
      scene.ui.fill({span.x - 1, span.y, 2, span.h}, color);
    }
  }
}

/// The wheel zooms, dragging pans, and the axis moves the playhead.
void TimelineLanes::steer(Scene& scene, Rect axis) {
  const double whole = std::max(kShortestSpan, static_cast<double>(scene.trace.end().end_ns));
  if (span_ == 0) {  // from the first task on; zooming out shows the job's set-up before that
    start_ = std::max(0.0, static_cast<double>(scene.replay.first_start()) - (whole / 50));
    span_ = std::max(kShortestSpan, whole - start_);
  }
  const Pointer pointer = scene.ui.pointer(area_);
  if (pointer.wheel != 0) {
    const double part = (scene.ui.mouse().x - area_.x) / area_.w;
    const double zoomed = std::clamp(span_ * std::pow(0.7, pointer.wheel), kShortestSpan, whole);
    start_ += part * (span_ - zoomed);
    span_ = zoomed;
  } else if (pointer.held) {
    start_ -= span_ * scene.ui.mouse_movement().x / area_.w;
  }
  span_ = std::min(span_, whole);
  start_ = std::clamp(start_, 0.0, whole - span_);
  if (scene.ui.pointer(axis).held) {
    scene.session.playhead.seek_time(time_at(scene.ui.mouse().x));
  }
}

void TimelineLanes::draw_axis(Scene& scene, Rect axis) const {
  const double rough = span_ * 150 / area_.w;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const auto every = std::max<Nanos>(1, static_cast<Nanos>(power * (rough >= 5 * power   ? 5
                                                                    : rough >= 2 * power ? 2
                                                                                         : 1)));
  const Nanos first = (static_cast<Nanos>(start_) + every - 1) / every * every;
  // Far into a long run, three digits would give every tick the same label.
  const bool is_relative = first > 50 * every;
  for (Nanos tick = first; x_of(tick) < area_.right(); tick += every) {
    scene.ui.fill({x_of(tick), axis.y + 4, 1, axis.h + area_.h - 4}, scene.theme.raised);
    scene.ui.text(
        {x_of(tick) + 5, axis.y, area_.right() - x_of(tick) - 5, 18},
        is_relative && tick > first ? "+" + format_duration(tick - first) : format_duration(tick),
        scene.ui.muted().sized(11.5F));
  }
}

void TimelineLanes::draw_lane(Scene& scene, std::int64_t thread, Rect lane,
                              std::span<const event::Attempt* const> critical) {
  if (const auto nodes = scene.trace.all<event::Node>(); !nodes.empty()) {
    draw_node_health(scene, node_of_thread(nodes, thread) - nodes.data(), lane);
  }
  const auto attempts = scene.replay.lane(thread);
  const Nanos pixel = time_at(area_.x + 1) - time_at(area_.x);
  for (auto next = std::ranges::lower_bound(attempts, time_at(area_.x), {}, &event::Attempt::end);
       next != attempts.end() && (*next)->start <= time_at(area_.right());) {
    const event::Attempt& attempt = **next;
    const auto on_path =
        std::ranges::lower_bound(critical, attempt.start, {}, &event::Attempt::start);
    draw_attempt(scene, attempt, lane, on_path != critical.end() && *on_path == &attempt);
    next = std::ranges::upper_bound(next + 1, attempts.end(), attempt.start + pixel, {},
                                    &event::Attempt::end);
  }
}

/// From the end of a map to the fetch of its output: all of them if they are few, else the selected
/// task's.
void TimelineLanes::draw_fetch_arrows(Scene& scene) const {
  constexpr std::size_t kFewArrows = 24;
  constexpr std::size_t kMostArrows = 64;
  const std::optional<TaskId> selected = scene.session.task();
  const auto draw_arrow = [&](const event::Fetch& fetch) {
    const auto* const map = scene.trace.last<event::Attempt>(TaskId::map(fetch.map));
    const auto* const reducer = scene.trace.last<event::Attempt>(fetch.task);
    if (map == nullptr || reducer == nullptr || fetch.maps > 1 || map->end > fetch.start ||
        fetch.start < time_at(area_.x) || fetch.start > time_at(area_.right())) {
      return;
    }
    const Color color = task_color(scene.theme, fetch.task)
                            .faded(selected == fetch.task || selected == map->task ? 0.9F : 0.35F);
    const Point tip{x_of(fetch.start), lane_of(reducer->thread).bottom()};
    scene.ui.curve({x_of(map->end), lane_of(map->thread).bottom()}, {tip.x, tip.y + 7}, color,
                   1.2F);
    scene.ui.triangle(tip, {tip.x + 3.5F, tip.y + 7}, {tip.x - 3.5F, tip.y + 7}, color);
  };
  const auto all = scene.trace.all<event::Fetch>();
  if (all.size() <= kFewArrows && !scene.trace.has_nodes()) {
    std::ranges::for_each(all, draw_arrow);
  } else if (selected && !selected->is_map()) {
    const auto fetches = scene.trace.of<event::Fetch>(*selected);
    for (std::size_t index = 0; index < fetches.size();
         index += 1 + (fetches.size() / kMostArrows)) {
      draw_arrow(fetches[index]);
    }
  } else if (selected) {
    for (std::int64_t reducer = 0, reducers = scene.replay.job().reducers; reducer < reducers;
         reducer += 1 + (reducers / std::int64_t{kMostArrows})) {
      if (const auto fetches = scene.trace.of<event::Fetch>(TaskId::reduce(reducer));
          selected->index < std::ssize(fetches)) {
        draw_arrow(fetches[selected->index]);
      }
    }
  }
}

}  // namespace mrscope::gui
