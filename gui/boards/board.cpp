#include "gui/boards/board.hpp"

#include "core/base/text.hpp"

namespace mrscope::gui {
namespace {

class Apology final : public View {
 public:
  explicit Apology(std::string_view reason) : reason_(printable(reason)) {}

  void draw(Scene& scene, Rect area) override {
    panel(scene.ui, area, scene.words("board.missing", {{"reason", reason_}}));
  }

 private:
  std::string reason_;
};

}  // namespace

void Board::draw(Scene& scene, Rect area) {
  const float part = share(1, columns_.size());
  const Point size{((area.w + kGap) * part) - kGap, ((area.h + kGap) * part) - kGap};
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const Rect card =
        layout_ == Layout::kStacked ? area.take_top(size.y, kGap) : area.take_left(size.x, kGap);
    scene.ui.landmark("run", card, columns_[column].name);
    const Rect inside = panel(scene.ui, card, columns_[column].label, remark(scene, column));
    scene.ui.clipped(card, [&] { draw_column(scene, column, inside); });
  }
}

Moment Board::moment(const Scene& scene, std::size_t column) const {
  return &replay(column) == &scene.replay ? scene.moment
                                          : Moment{replay(column).story().size() - 1};
}

std::unique_ptr<View> make_board(const LessonPlayer& player, const Words& words) {
  static const std::map<std::string_view, std::unique_ptr<View> (*)(BoardColumns)> makers{
      {"code", make_code_board},       {"splits", make_splits_board},
      {"trips", make_trips_board},     {"loads", make_loads_board},
      {"groups", make_groups_board},   {"ranks", make_ranks_board},
      {"outputs", make_outputs_board}, {"folder", make_folder_board},
      {"bars", make_bars_board},       {"progress", make_progress_board},
      {"rates", make_rates_board},     {"rulers", make_rulers_board},
      {"input", make_input_board},     {"combines", make_combines_board}};
  const std::string_view name = player.shot()->picture->name;
  const std::vector<Lesson::Variant>& variants = player.lesson().variants;
  BoardColumns columns;
  for (const auto& [run, bars] : player.shot()->beside) {
    const std::string& label = variants[run].label.in(words.language());
    columns.emplace_back(variants[run].name,
                         variants.size() == 1     ? words(fmt::format("board.{}", name))
                         : player.is_changed(run) ? words("lesson.changed", {{"label", label}})
                                                  : label,
                         player.run_of(run), bars);
  }
  try {
    return makers.at(name)(std::move(columns));
  } catch (const Absent& absent) {
    return std::make_unique<Apology>(absent.what());
  }
}

std::string part_name(const Replay& replay, TaskId task) {
  const auto* const commit = replay.trace().last<event::Commit>(task);
  return commit != nullptr && !commit->file.empty()
             ? printable(commit->file)
             : fmt::format("part-{}-{:05}", task.is_map() ? 'm' : 'r', task.index);
}

}  // namespace mrscope::gui
