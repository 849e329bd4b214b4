// Figures that the lesson picks, as bars on one scale for all runs.
#include "gui/boards/board.hpp"

namespace mrscope::gui {
namespace {

class BarsBoard final : public Board {
 public:
  explicit BarsBoard(BoardColumns all) : Board(std::move(all), Layout::kStacked) {
    for (const BoardColumn& column : columns()) {
      most_ = std::max(most_, std::ranges::max(column.bars, {}, &Told::Bar::value).value);
    }
  }

 private:
  std::string remark(const Scene& /*scene*/, std::size_t /*column*/) const override { return ""; }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    const std::vector<Told::Bar>& bars = columns()[column].bars;
    const float height = std::min(area.h * share(1, bars.size()), 56.0F);
    area = area.centered(area.w, height * static_cast<float>(bars.size()));
    for (const Told::Bar& bar : bars) {
      Rect row = area.take_top(height);
      ui.text(row.take_left(250, 14), bar.label, ui.label().sized(15.5F).right());
      ui.fill(row.take_left(1), scene.theme.border);
      ui.fill(row.take_left((row.w - 120) * std::max(share(bar.value, most_), 0.0F), 10)
                  .inset(0, height * 0.16F),
              scene.theme.accent, 3);
      ui.text(row, bar.value_text, ui.title());
    }
  }

  double most_ = 0;
};

}  // namespace

std::unique_ptr<View> make_bars_board(BoardColumns columns) {
  return std::make_unique<BarsBoard>(std::move(columns));
}

}  // namespace mrscope::gui
