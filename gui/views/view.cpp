#include "gui/views/view.hpp"

namespace mrscope::gui {
namespace {

/// A view of records, which says so where a trace has none.
class OfRecords final : public View {
 public:
  explicit OfRecords(std::unique_ptr<View> view) : view_(std::move(view)) {}

  void draw(Scene& scene, Rect area) override {
    if (scene.trace.has_records()) {
      return view_->draw(scene, area);
    }
    const std::string title =
        fmt::format("origin.no_records_{}", name_of(scene.replay.job().origin));
    if (invitation(scene.ui, area, scene.words(title), scene.words("origin.no_records_how"),
                   scene.words("origin.show_cluster"))) {
      scene.go_to_view = "cluster";
    }
  }

 private:
  std::unique_ptr<View> view_;
};

template <auto Make>
std::unique_ptr<View> make_of_records() {
  return std::make_unique<OfRecords>(Make());
}

}  // namespace

std::span<const ViewType> view_types() {
  static constexpr auto kTypes = std::to_array<ViewType>({
      {"flow", make_of_records<make_flow_view>},
      {"task", make_of_records<make_task_view>},
      {"timeline", make_timeline_view, true},
      {"counters", make_counters_view},
      {"table", make_of_records<make_table_view>},
      {"compare", make_compare_view},
      {"cluster", make_cluster_view, true},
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

void Scene::select_key(std::optional<std::string> group) {
  later.emplace_back(std::bind_front(&Session::select_key, &session, std::move(group)));
}

bool Scene::is_running(TaskId task) const {
  return moment.time ? replay.has_begun(task, moment) && !replay.has_finished(task, moment)
                     : step.has_task() && step.task == task;
}

}  // namespace mrscope::gui
