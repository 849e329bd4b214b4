// Inside one map or one reducer, beside the job's code.
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"
#include "gui/panels/transport.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

class TaskView final : public View {
 public:
  void draw(Scene& scene, Rect area) override {
    const std::optional<TaskId> task = scene.session.task();
    if (!task) {
      panel(scene.ui, area, scene.words("inside.no_tasks"));
      return;
    }
    Rect top = area.take_top(116, kGap);
    draw_picker(scene, *task, top);
    Rect side = area.take_right(area.w * 0.32F, kGap);
    const Rect left = area.take_left(area.w * (task->is_map() ? 0.39F : 0.54F), kGap);
    scene.ui.landmark(task->is_map() ? "ruler" : "fetches", top);
    scene.ui.landmark(task->is_map() ? "ring" : "merge", left);
    scene.ui.landmark(task->is_map() ? "spill" : "calls", area);
    top = top.inset(14, 8);
    top.take_top(30);
    if (task->is_map()) {
      draw_byte_ruler(scene, *task, top);
      draw_sort_ring(scene, *task, left);
      spill_.draw(scene, *task, area);
    } else {
      reduce_.draw(scene, *task, top, left, area);
    }
    // A task that printed something has its log here; the stops are by the stage bar too.
    if (const auto* const log = scene.trace.last<event::Log>(*task)) {
      draw_log(scene, log->text,
               panel(scene.ui, side.take_bottom(side.h * 0.36F, kGap), scene.words("code.log")));
    } else {
      draw_stops(scene, panel(scene.ui, side.take_bottom(90, kGap), scene.words("stop.title")), 2);
    }
    source_.draw(scene, *task, side);
  }

 private:
  static void draw_picker(Scene& scene, TaskId task, Rect card) {
    Canvas& ui = scene.ui;
    ui.fill(card, scene.theme.card, kRounding);
    Rect head = card.inset(14, 8).take_top(26);
    const std::vector<TaskId>& tasks = scene.replay.tasks();
    const auto position = static_cast<std::int64_t>(scene.replay.position_of(task));
    for (const int direction : {-1, 1}) {
      const Rect arrow = head.take_left(26, direction < 0 ? 4 : 12);
      ui.control(arrow, scene.words(direction < 0 ? "inside.previous" : "inside.next"));
      if (button(ui, arrow, direction < 0 ? "‹" : "›")) {
        const TaskId other = tasks[(position + direction + std::ssize(tasks)) % std::ssize(tasks)];
        if (!scene.replay.has_begun(other, scene.moment)) {
          scene.session.playhead.seek(scene.replay.first_step(other));
        }
        scene.session.select_task(other);
      }
    }
    head.take_left(ui.text(head,
                           scene.words(task.is_map() ? "inside.map" : "inside.reduce",
                                       {{"task", task_name(task, scene.words)}}),
                           ui.title()),
                   kGap);
    if (const auto* const attempt = scene.trace.last<event::Attempt>(task)) {
      ui.text(head,
              scene.words(
                  "inside.attempt",
                  {{"thread", attempt->thread},
                   {"time", format_duration(attempt->duration())},
                   {"outcome", scene.words(fmt::format("outcome.{}", name_of(attempt->outcome)))}}),
              ui.muted().right());
    }
  }

  void draw_log(Scene& scene, std::string_view log, Rect area) {
    const auto lines = std::ranges::to<std::vector>(trimmed(log) | std::views::split('\n'));
    scrolling_rows(scene.ui, area, 16, std::ssize(lines), first_log_line_,
                   [&](std::int64_t index, Rect row) {
                     const std::string line = fields_text(std::string_view(lines[index]));
                     scene.ui.text(row, line, scene.ui.code().sized(12));
                     if (scene.ui.pointer(row).hovered) {
                       scene.ui.tooltip(line);
                     }
                   });
  }

  std::int64_t first_log_line_ = 0;
  SpillPanel spill_;
  ReducePanels reduce_;
  SourcePanel source_;
};

}  // namespace

std::string describe_pass(const Scene& scene, const event::MergePass& pass) {
  constexpr std::size_t kMostNamed = 4;
  std::string inputs;
  for (const std::int64_t input :
       std::span(pass.inputs).first(std::min(pass.inputs.size(), kMostNamed))) {
    inputs += fmt::format("{}{}", inputs.empty() ? "" : " + ", input);
  }
  return scene.words("inside.pass",
                     {{"inputs", pass.inputs.size() > kMostNamed ? inputs + " + …" : inputs},
                      {"output", pass.output},
                      {"records", scene.words.count(pass.records, "record")}});
}

std::unique_ptr<View> make_task_view() { return std::make_unique<TaskView>(); }

}  // namespace mrscope::gui
