#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

/// A lane for each thread or slot, on the measured clock. What is too small to see is folded into
/// one mark with a count, so a frame costs what its pixels do, however many calls there were.
class TimelineLanes {
 public:
  /// `critical` is sorted by time.
  void draw(Scene& scene, Rect area, std::span<const event::Attempt* const> critical);

  /// For a new run.
  void load(const Replay& replay);
  /// Thousands of slots are shown as a few dozen that stand for them, unless the user unfolds them.
  bool can_fold() const { return !folded_.empty(); }
  bool is_folded = true;

  void show_all() { span_ = 0; }
  void zoom_to(const event::Timed& event);

 private:
  float x_of(Nanos time) const;
  Nanos time_at(float x) const;
  Rect place(const event::Timed& event, Rect tier) const;
  Rect lane_of(std::int64_t thread) const;

  void steer(Scene& scene, Rect axis);
  void draw_axis(Scene& scene, Rect axis) const;
  void draw_folded(Scene& scene, Rect labels);
  void draw_node_health(Scene& scene, std::int64_t node, Rect lane) const;
  void draw_lane(Scene& scene, std::int64_t thread, Rect lane,
                 std::span<const event::Attempt* const> critical);
  void draw_attempt(Scene& scene, const event::Attempt& attempt, Rect lane, bool is_critical);
  void draw_inside(Scene& scene, const event::Attempt& attempt, Rect tier, Color color);
  void draw_calls(Scene& scene, TaskId reducer, Rect tier);
  void draw_fetch_arrows(Scene& scene) const;
  /// Returns what the mouse does to it. A double click zooms to it.
  Pointer draw_span(Scene& scene, const event::Timed& event, Rect tier, Color color,
                    const std::string& label);
  template <class E>
  void draw_events(Scene& scene, std::span<const E> all, Rect tier, Color color,
                   std::string_view noun, auto label_of);

  /// The threads that get a lane: all but a node's spare slots, in which nothing ever ran.
  std::vector<std::int64_t> shown_;
  std::vector<std::int64_t> folded_;
  std::multimap<std::int64_t, const event::Incident*> node_incidents_;
  /// On a cluster, a reducer does not fetch in the order of the maps.
  std::map<const event::Attempt*, std::vector<event::Fetch>> fetches_by_time_;
  Rect area_;
  float lane_height_ = 0;
  std::int64_t first_lane_ = 0;
  double start_ = 0;
  double span_ = 0;  // 0 until it is fitted to the job
};

}  // namespace mrscope::gui
