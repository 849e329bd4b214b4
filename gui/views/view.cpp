#include "gui/views/view.hpp"

namespace mrscope::gui {

std::span<const ViewType> view_types() {
  static constexpr auto kTypes = std::to_array<ViewType>({
      {"flow", make_flow_view},
      {"task", make_task_view},
      {"timeline", make_timeline_view},
      {"counters", make_counters_view},
      {"table", make_table_view},
      {"compare", make_compare_view},
  });
  return kTypes;
}

Scene::Scene(Canvas& canvas, Session& shared)
    : ui(canvas),
      theme(canvas.theme),
      words(canvas.words),
      session(shared),
      replay(shared.replay()),
      trace(replay.trace()),
      moment(shared.moment()),
      step(shared.step()),
      motion(moment.time ? 1 : shared.playhead.motion()),
      key(shared.key() || moment.time ? shared.key() : replay.key_of(step)) {}

bool Scene::is_running(TaskId task) const {
  return moment.time ? replay.has_begun(task, moment) && !replay.has_finished(task, moment)
                     : step.has_task() && step.task == task;
}

}  // namespace mrscope::gui
