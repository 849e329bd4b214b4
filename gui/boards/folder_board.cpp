// The output folder at this step. core/engine/output_folder.hpp has the rule that it follows.
#include "core/replay/counters_at.hpp"
#include "core/replay/phrases.hpp"
#include "gui/boards/board.hpp"

namespace mrscope::gui {
namespace {

class FolderBoard final : public Board {
 public:
  explicit FolderBoard(BoardColumns all) : Board(std::move(all), Layout::kSideBySide) {}

 private:
  struct Entry {
    int depth = 0;
    std::string name;
    std::string remark;
    std::optional<std::int64_t> partition;
    bool is_new = false;
  };

  bool has_ended(const Scene& scene, std::size_t column) const {
    return moment(scene, column).step + 1 == replay(column).story().size();
  }

  bool is_complete(const Scene& scene, std::size_t column) const {
    return has_ended(scene, column) &&
           replay(column).trace().end().outcome == event::Outcome::kSucceeded;
  }

  std::string remark(const Scene& scene, std::size_t column) const override {
    return scene.words(is_complete(scene, column) ? "board.complete" : "board.incomplete");
  }

  std::vector<Entry> entries(const Scene& scene, std::size_t column) const {
    constexpr std::int64_t kMostTasks = 12;
    const Replay& run = replay(column);
    const Moment now = moment(scene, column);
    const Step step = run.story()[now.step];
    const bool has_reducers = run.job().reducers > 0;
    const bool is_done = is_complete(scene, column);
    std::vector<Entry> all{{0, "out/"}};
    if (has_ended(scene, column) && !is_done) {
      all.emplace_back(1, "", scene.words("board.cleared"));
      return all;
    }
    all.push_back(is_done ? Entry{1, "_SUCCESS", scene.words("board.success"), {}, true}
                          : Entry{1, "_temporary/0/", scene.words("board.hidden")});
    std::vector<Entry> attempts;
    for (TaskId task{has_reducers ? TaskKind::kReduce : TaskKind::kMap};
         task.index < std::min(has_reducers ? run.job().reducers : run.job().maps, kMostTasks);
         ++task.index) {
      const std::string lines = scene.words.count(
          counters_at(
              run, task,
              now)[has_reducers ? Counter::kReduceOutputRecords : Counter::kMapOutputRecords],
          "line");
      if (run.done(task, StepKind::kCommit, now) > 0) {
        all.emplace_back(is_done ? 1 : 2, part_name(run, task),
                         is_done ? lines : scene.words("board.committed", {{"lines", lines}}),
                         task.index, step.is(StepKind::kCommit, task));
      } else if (run.has_begun(task, now)) {
        attempts.emplace_back(
            3, fmt::format("attempt_…_{}_{:06}_0/", has_reducers ? 'r' : 'm', task.index),
            scene.words("board.attempt", {{"task", task_name(task, scene.words)}}));
        attempts.emplace_back(4, part_name(run, task),
                              scene.words("board.so_far", {{"lines", lines}}), task.index,
                              step.is(StepKind::kCall, task));
      }
    }
    if (!attempts.empty()) {
      all.emplace_back(2, "_temporary/");
    }
    all.append_range(attempts);
    return all;
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    Shown& shown = shown_[column];
    if (std::exchange(shown.moment, moment(scene, column)) != moment(scene, column)) {
      shown.entries = entries(scene, column);
    }
    area = area.centered(std::min(area.w, 860.0F), area.h);
    const float height = std::clamp(area.h * share(1, shown.entries.size()), 24.0F, 42.0F) - 0.01F;
    scrolling_rows(
        ui, area, height, std::ssize(shown.entries), shown.first, [&](std::int64_t at, Rect row) {
          const Entry& entry = shown.entries[at];
          for (int level = 0; level < entry.depth; ++level) {
            ui.fill(row.take_left(28).inset(13.25F, 0), scene.theme.border);
          }
          const Ink ink = ui.code().bold().sized(17);
          const Rect name =
              row.take_left(entry.name.empty() ? 0 : ui.width(entry.name, ink) + 20, 12)
                  .inset(0, 3);
          if (entry.partition || entry.is_new) {
            ui.fill(name,
                    entry.partition ? scene.theme.soft(scene.theme.partition(*entry.partition))
                                    : scene.theme.raised,
                    6);
          }
          if (entry.is_new) {
            ui.outline(name, scene.theme.text, 6, 1.6F);
          }
          ui.text(name, entry.name, ink.centered());
          ui.text(row, entry.remark, ui.muted().sized(15));
        });
  }

  struct Shown {
    std::optional<Moment> moment;
    std::vector<Entry> entries;
    std::int64_t first = 0;
  };

  std::map<std::size_t, Shown> shown_;
};

}  // namespace

std::unique_ptr<View> make_folder_board(BoardColumns columns) {
  return std::make_unique<FolderBoard>(std::move(columns));
}

}  // namespace mrscope::gui
