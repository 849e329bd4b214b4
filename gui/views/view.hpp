#pragma once

#include <memory>

#include "gui/draw/widgets.hpp"
#include "gui/model/session.hpp"

namespace mrscope::gui {

/// What a view draws with, and from, in one frame.
struct Scene {
  Scene(Canvas& canvas, Session& shared);

  /// How many of a task's steps of one kind have happened.
  std::int64_t done(TaskId task, StepKind kind) const { return replay.done(task, kind, moment); }
  /// Whether this is the step that is happening now.
  bool is(StepKind kind, TaskId task) const { return !moment.time && step.is(kind, task); }
  bool is_running(TaskId task) const;
  bool is_lit(std::string_view group) const { return key == group; }
  /// Of the key that is lit up, which is bound for this partition.
  Color lit_color(std::int64_t partition) const {
    return hides_partitions ? theme.muted : theme.partition(partition);
  }

  /// After this frame, which may be drawn from the records of the key before.
  void select_key(std::optional<std::string> group);

  Canvas& ui;
  const Theme& theme;
  const Words& words;
  Session& session;
  const Replay& replay;
  const Trace& trace;
  Moment moment;
  Step step;
  /// How far this step's motion has come, from 0 to 1.
  float motion;
  /// The key that is lit up: the selected one, or else this step's.
  std::optional<std::string> key;
  /// While a lesson has yet to ask where a key goes.
  bool hides_partitions = false;
  /// Set by a view to have the window change to another.
  std::string go_to_view;
  /// What changes the run is done after the frame, which is drawn from this one to its end.
  std::vector<std::function<void()>> later;
};

class View {
 public:
  virtual ~View() = default;
  virtual void draw(Scene& scene, Rect area) = 0;
};

struct ViewType {
  /// As --view takes it. Its tab is the text view.NAME.
  std::string_view name;
  std::unique_ptr<View> (*make)();
  /// Whether stepping in it passes over records, to what happens among the nodes.
  bool is_about_cluster = false;
};

/// In the order of their tabs.
std::span<const ViewType> view_types();

std::unique_ptr<View> make_flow_view();
std::unique_ptr<View> make_task_view();
std::unique_ptr<View> make_timeline_view();
std::unique_ptr<View> make_cluster_view();
std::unique_ptr<View> make_counters_view();
std::unique_ptr<View> make_table_view();
std::unique_ptr<View> make_compare_view();

}  // namespace mrscope::gui
