// What comes out: the part files' lines, and where each stands in the order of all keys.
#include <ranges>

#include "core/replay/phrases.hpp"
#include "gui/boards/board.hpp"
#include "gui/views/chip.hpp"

namespace mrscope::gui {
namespace {

using Lines = std::vector<const event::Record*>;

/// Holds each run's output lines.
class OutputBoard : public Board {
 protected:
  explicit OutputBoard(BoardColumns all) : Board(std::move(all), Layout::kSideBySide) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      lines_.push_back(output_records(replay(column)));
    }
  }

  const Lines& lines(std::size_t column) const { return lines_[column]; }

  std::string remark(const Scene& scene, std::size_t column) const override {
    return outputs_text(replay(column).trace(), std::ssize(lines_[column]), scene.words);
  }

 private:
  std::vector<Lines> lines_;
};

class LinesBoard final : public OutputBoard {
 public:
  explicit LinesBoard(BoardColumns all) : OutputBoard(std::move(all)) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      std::vector<Row>& rows = rows_.emplace_back();
      for (const event::Record* line : lines(column)) {
        if (rows.empty() || rows.back().line->task != line->task) {
          rows.emplace_back(line, true);
        }
        rows.emplace_back(line, false);
      }
      width_ = std::max(width_, 1.5F * chip_width_for(lines(column)));
      most_rows_ = std::max(most_rows_, rows.size());
    }
  }

 private:
  struct Row {
    const event::Record* line = nullptr;
    /// Or the name of the file that starts with that line.
    bool is_heading = false;
  };

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    const std::vector<Row>& rows = rows_[column];
    const float height = std::clamp(area.h * share(1, most_rows_), 22.0F, 46.0F) - 0.01F;
    area = area.centered(std::min(area.w, std::max(width_, 200.0F)), area.h);
    scrolling_rows(ui, area, height, std::ssize(rows), first_[column],
                   [&](std::int64_t at, Rect rect) {
                     const event::Record& line = *rows[at].line;
                     if (rows[at].is_heading) {
                       ui.text(rect, part_name(replay(column), line.task),
                               ui.code().sized(14).in(scene.theme.muted));
                       return;
                     }
                     Chip chip = Chip::of(line, !line.task.is_map());
                     chip.partition = chip.destination = line.task.index;
                     draw_chip(scene, rect.inset(0, height * 0.07F), chip);
                   });
  }

  std::vector<std::vector<Row>> rows_;
  std::size_t most_rows_ = 0;
  float width_ = 0;
  std::map<std::size_t, std::int64_t> first_;
};

/// A ramp if the part files join into one sorted list, and a saw if not.
class RanksBoard final : public OutputBoard {
 public:
  explicit RanksBoard(BoardColumns all) : OutputBoard(std::move(all)) {
    constexpr std::size_t kMostPoints = 300;
    for (std::size_t column = 0; column < columns().size(); ++column) {
      Lines sorted = lines(column);
      std::ranges::sort(sorted, {}, &event::Record::key);
      std::vector<Dot>& dots = dots_.emplace_back();
      for (const event::Record* line :
           lines(column) | std::views::stride(1 + (sorted.size() / kMostPoints))) {
        dots.emplace_back(
            line, share(std::ranges::lower_bound(sorted, line->key, {}, &event::Record::key) -
                            sorted.begin(),
                        sorted.size() - 1));
      }
    }
  }

 private:
  struct Dot {
    const event::Record* line = nullptr;
    float rank = 0;  // from 0 to 1
  };

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    const std::vector<Dot>& dots = dots_[column];
    ui.text(area.take_bottom(18), scene.words("board.ranks_how"), ui.muted().centered());
    const Rect names = area.take_bottom(22);
    const float pitch = area.w * share(1, dots.size());
    const auto place = [&](std::size_t at) {
      return Point{area.x + (pitch * (static_cast<float>(at) + 0.5F)),
                   std::lerp(area.bottom() - 14, area.y + 28, dots[at].rank)};
    };
    float left = area.x;
    for (const auto file : dots | std::views::chunk_by([](const Dot& a, const Dot& b) {
                             return a.line->task == b.line->task;
                           })) {
      const TaskId task = file.front().line->task;
      const Rect band{left + 1, area.y, (pitch * static_cast<float>(file.size())) - 2, area.h};
      left = band.right() + 1;
      ui.fill(band, scene.theme.partition(task.index).faded(0.12F), 5);
      ui.text({band.x, names.y, band.w, names.h}, part_name(replay(column), task),
              ui.code().sized(12).centered());
    }
    for (std::size_t at = 1; at < dots.size(); ++at) {
      const bool drops = dots[at].rank < dots[at - 1].rank;
      ui.line(place(at - 1), place(at), drops ? scene.theme.error : scene.theme.muted,
              drops ? 2.5F : 1.5F);
    }
    for (std::size_t at = 0; at < dots.size(); ++at) {
      const Point point = place(at);
      ui.disc(point, std::clamp(pitch / 2, 2.0F, 6.0F),
              scene.theme.partition(dots[at].line->task.index));
      if (pitch > 24) {
        const std::string key = visible_key(dots[at].line->key);
        const Ink ink = ui.code().bold().sized(13.5F);
        const Rect tag =
            Rect{point.x, point.y - 17}.centered(std::min(ui.width(key, ink) + 6, 2 * pitch), 17);
        ui.fill(tag, scene.theme.card.faded(0.85F), 4);
        ui.text(tag, key, ink.centered());
      }
    }
  }

  std::vector<std::vector<Dot>> dots_;
};

}  // namespace

std::unique_ptr<View> make_outputs_board(BoardColumns columns) {
  return std::make_unique<LinesBoard>(std::move(columns));
}

std::unique_ptr<View> make_ranks_board(BoardColumns columns) {
  return std::make_unique<RanksBoard>(std::move(columns));
}

}  // namespace mrscope::gui
