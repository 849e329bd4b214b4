// Boards are pictures that only lessons show. Each makes one point, about one run or about several
// side by side, and like a view it draws only what the traces hold.
#pragma once

#include "gui/model/lesson_player.hpp"
#include "gui/views/view.hpp"

namespace mrscope::gui {

struct BoardColumn {
  std::string name;
  std::string label;
  std::shared_ptr<const Run> run;
  std::vector<Told::Bar> bars;
};

using BoardColumns = std::vector<BoardColumn>;

/// A card for each run.
class Board : public View {
 public:
  void draw(Scene& scene, Rect area) final;

 protected:
  enum class Layout : std::uint8_t { kSideBySide, kStacked };

  Board(BoardColumns columns, Layout layout) : columns_(std::move(columns)), layout_(layout) {}

  /// At the right of a card's title.
  virtual std::string remark(const Scene& scene, std::size_t column) const = 0;
  virtual void draw_column(Scene& scene, std::size_t column, Rect area) = 0;

  const BoardColumns& columns() const { return columns_; }
  const Replay& replay(std::size_t column) const { return columns_[column].run->replay; }
  /// The playhead's for the run that is shown, and for any other its end.
  Moment moment(const Scene& scene, std::size_t column) const;

 private:
  BoardColumns columns_;
  Layout layout_;
};

/// Of the player's shot, which is of a board.
std::unique_ptr<View> make_board(const LessonPlayer& player, const Words& words);

// Each of these may throw Absent.
std::unique_ptr<View> make_input_board(BoardColumns columns);
std::unique_ptr<View> make_code_board(BoardColumns columns);
std::unique_ptr<View> make_splits_board(BoardColumns columns);
std::unique_ptr<View> make_rulers_board(BoardColumns columns);
std::unique_ptr<View> make_trips_board(BoardColumns columns);
std::unique_ptr<View> make_combines_board(BoardColumns columns);
std::unique_ptr<View> make_loads_board(BoardColumns columns);
std::unique_ptr<View> make_groups_board(BoardColumns columns);
std::unique_ptr<View> make_outputs_board(BoardColumns columns);
std::unique_ptr<View> make_ranks_board(BoardColumns columns);
std::unique_ptr<View> make_folder_board(BoardColumns columns);
std::unique_ptr<View> make_progress_board(BoardColumns columns);
std::unique_ptr<View> make_rates_board(BoardColumns columns);
std::unique_ptr<View> make_bars_board(BoardColumns columns);

/// The name of the part file that a task writes.
std::string part_name(const Replay& replay, TaskId task);

}  // namespace mrscope::gui
