// What goes into a job: its lines beside its code, and its files as they are cut into splits.
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/input/splits.hpp"
#include "core/replay/phrases.hpp"
#include "gui/boards/board.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

/// In the order of the input, which is not that of their numbers.
std::vector<const event::Split*> splits_in_order(const Replay& replay) {
  std::vector<const event::Split*> splits;
  for (const event::Split& split : replay.trace().all<event::Split>()) {
    splits.push_back(&split);
  }
  std::ranges::sort(
      splits, {}, [](const event::Split* split) { return std::pair(split->input, split->start); });
  return splits;
}

class CodeBoard final : public Board {
 public:
  CodeBoard(BoardColumns all, bool has_code)
      : Board(std::move(all), Layout::kSideBySide), has_code_(has_code) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      Listing& listing = listings_.emplace_back();
      for (const event::Split* split : splits_in_order(replay(column))) {
        if (const TaskRecords* const records = replay(column).records(split->task)) {
          for (const event::Line& line : records->lines) {
            listing.lines.push_back(&line);
            listing.longest = std::max(listing.longest, line.text.size());
          }
        }
      }
    }
  }

 private:
  struct Listing {
    std::vector<const event::Line*> lines;
    std::size_t longest = 1;
    SourceRows source;
    std::int64_t first_line = 0;
    std::int64_t first_row = 0;
  };

  std::string remark(const Scene& scene, std::size_t column) const override {
    const event::Job& job = replay(column).job();
    return fmt::format("{} · {} · {}", printable(fs::path(job.name).filename().native()),
                       scene.words.count(job.maps, "map"),
                       scene.words.count(job.reducers, "reduce"));
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    Listing& listing = listings_[column];
    area.take_bottom(4);
    if (!has_code_) {
      draw_lines(scene, listing, area.inset(0, 6));
      return;
    }
    if (columns().size() == 1) {
      draw_lines(scene, listing, area.take_left(area.w * 0.3F, 14));
    }
    ui.fill(area, scene.theme.background, 6);
    area = area.inset(12, 8);
    const std::string_view source = replay(column).job().source;
    const float fitting = (area.h * share(1, std::ranges::count(source, '\n') + 1)) - 3;
    const Ink ink =
        ui.code().sized(std::clamp(std::floor(fitting), 12.0F, columns().size() == 1 ? 17.5F : 14));
    const auto rows =
        listing.source.of(source, "", static_cast<std::size_t>((area.w - 12) / ui.width("m", ink)));
    const float height =
        std::clamp(area.h * share(1, rows.size()), ink.size + 3, ink.size + 9) - 0.01F;
    scrolling_rows(
        ui, area, height, std::ssize(rows), listing.first_row, [&](std::int64_t at, Rect row) {
          const std::string_view text = rows[at].text;
          const std::size_t comment = std::min({text.find("# "), text.find("// "), text.size()});
          row.take_left(ui.text(row, text.substr(0, comment), ink));
          ui.text(row, text.substr(comment), ink.in(scene.theme.muted));
        });
  }

  static void draw_lines(Scene& scene, Listing& listing, Rect area) {
    Canvas& ui = scene.ui;
    const std::vector<const event::Line*>& lines = listing.lines;
    const float height = std::clamp(area.h * share(1, lines.size()), 21.0F, 56.0F) - 0.01F;
    const float size =
        std::clamp(std::min(height / 2, share(area.w - 70, listing.longest) / 0.62F), 14.0F, 26.0F);
    scrolling_rows(
        ui, area, height, std::ssize(lines), listing.first_line, [&](std::int64_t at, Rect row) {
          if (at == listing.first_line || lines[at]->task != lines[at - 1]->task) {
            ui.fill({row.x, row.y, row.w, 1}, scene.theme.border);
            ui.text(row, task_name(lines[at]->task, scene.words), ui.muted().sized(13));
          }
          row.take_left(64);
          ui.text(row, printable(shortened(lines[at]->text, 100)), ui.code().sized(size));
        });
  }

  bool has_code_;
  std::vector<Listing> listings_;
};

class SplitsBoard final : public Board {
 public:
  explicit SplitsBoard(BoardColumns all) : Board(std::move(all), Layout::kStacked) {
    for (std::size_t column = 0; column < columns().size(); ++column) {
      Cutting& cutting = cuttings_.emplace_back(splits_in_order(replay(column)),
                                                replay(column).trace().settings());
      for (const event::Split* split : cutting.splits) {
        cutting.bytes += split->length;
      }
      most_bytes_ = std::max(most_bytes_, cutting.bytes);
    }
  }

 private:
  struct Cutting {
    std::vector<const event::Split*> splits;
    Settings settings;
    std::int64_t bytes = 0;
  };

  std::string remark(const Scene& scene, std::size_t column) const override {
    return scene.words(
        "board.cut",
        {{"size", format_size(cuttings_[column].bytes)},
         {"files",
          scene.words.count(std::ssize(replay(column).trace().all<event::Input>()), "file")},
         {"maps", scene.words.count(replay(column).job().maps, "map")}});
  }

  std::string rule(const Scene& scene, std::size_t column) const {
    const Settings& settings = cuttings_[column].settings;
    if (std::ranges::all_of(replay(column).trace().all<event::Input>(), &event::Input::gzip)) {
      return scene.words("story.split_gzip");
    }
    return settings.mappers > 0
               ? scene.words("board.cut_evenly", {{"n", settings.mappers}})
               : scene.words("board.cut_by_rule",
                             {{"least", format_size(settings.split_min_bytes)},
                              {"most", settings.split_max_bytes == INT64_MAX
                                           ? "∞"
                                           : format_size(settings.split_max_bytes)},
                              {"block", format_size(settings.block_bytes)},
                              {"size", format_size(split_size(settings))}});
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    constexpr std::size_t kMostDrawn = 400;
    Canvas& ui = scene.ui;
    area = area.centered(area.w, std::min(area.h, 150.0F));
    ui.text(area.take_bottom(24, 2), rule(scene, column),
            ui.label().sized(14.5F).in(scene.theme.muted));
    const Rect offsets = area.take_bottom(16, 2);
    const Rect band = area;
    std::int64_t before = 0;
    for (const event::Split* split : cuttings_[column].splits | std::views::take(kMostDrawn)) {
      const Rect block{band.x + (band.w * share(before, most_bytes_)), band.y,
                       (band.w * share(split->length, most_bytes_)) - 4, band.h};
      before += split->length;
      draw_split(scene, replay(column), *split, block);
      const std::string_view file = replay(column).input_of(split->task.index).name;
      ui.text({block.x, offsets.y, block.w + 3, offsets.h},
              split->start == 0 && cuttings_[column].splits.back()->input > 0
                  ? printable(fs::path(file).stem().native())
                  : scene.words("inside.byte", {{"offset", split->start}}),
              ui.muted().sized(11.5F));
    }
  }

  /// With its very bytes, where there is room for them.
  static void draw_split(Scene& scene, const Replay& run, const event::Split& split, Rect block) {
    Canvas& ui = scene.ui;
    ui.fill(block, scene.theme.soft(scene.theme.accent), block.w > 12 ? 5 : 0);
    const event::Input& input = run.input_of(split.task.index);
    const float cell = block.w * share(1, split.length);
    const bool shows_bytes = cell >= 11 && !input.gzip && is_ascii(input.text) &&
                             std::ssize(input.text) >= split.start + split.length;
    if (shows_bytes) {
      Rect row = block.take_bottom(block.h * 0.62F);
      for (const char byte : input.text.substr(split.start, split.length)) {
        ui.text(row.take_left(cell).inset(-3, 0),
                byte == '\n' ? "¶"
                : byte < ' ' ? "¤"
                             : std::string{byte},
                ui.code().sized(std::min(cell * 1.3F, 26.0F)).centered());
      }
    }
    const std::string name = task_name(split.task, scene.words);
    const std::string size = format_size(split.length);
    const Ink ink = ui.label().bold().sized(14).centered();
    if (const std::string both = fmt::format("{} · {}", name, size);
        ui.width(both, ink) < block.w - 8) {
      ui.text(block, both, ink);
    } else if (block.w > 30) {
      block = block.centered(block.w, 36);
      ui.text(block.take_top(18),
              ui.width(name, ink.sized(12)) < block.w ? name : fmt::to_string(split.task.index),
              ink.sized(12));
      ui.text(block, size, ui.label().sized(12).centered());
    }
  }

  std::vector<Cutting> cuttings_;
  std::int64_t most_bytes_ = 0;
};

/// The Task view's byte ruler for each map, one below the other. Only the run that is shown has
/// them.
class RulersBoard final : public Board {
 public:
  explicit RulersBoard(BoardColumns all) : Board(std::move(all), Layout::kStacked) {}

 private:
  std::string remark(const Scene& scene, std::size_t /*column*/) const override {
    return scene.words("board.rulers_how");
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    const std::int64_t maps = &replay(column) == &scene.replay ? scene.replay.job().maps : 0;
    const float height = std::clamp(area.h * share(1, maps), 72.0F, 170.0F) - 0.01F;
    scrolling_rows(scene.ui, area, height, maps, first_, [&](std::int64_t map, Rect row) {
      row = row.centered(row.w, std::min(row.h, 108.0F));
      scene.ui.landmark("map", row.inset(-6, -4), fmt::to_string(map));
      scene.ui.text(row.take_left(76), task_name(TaskId::map(map), scene.words), scene.ui.title());
      draw_byte_ruler(scene, TaskId::map(map), row);
    });
  }

  std::int64_t first_ = 0;
};

}  // namespace

std::unique_ptr<View> make_rulers_board(BoardColumns columns) {
  return std::make_unique<RulersBoard>(std::move(columns));
}

std::unique_ptr<View> make_input_board(BoardColumns columns) {
  return std::make_unique<CodeBoard>(std::move(columns), false);
}

std::unique_ptr<View> make_code_board(BoardColumns columns) {
  return std::make_unique<CodeBoard>(std::move(columns), true);
}

std::unique_ptr<View> make_splits_board(BoardColumns columns) {
  return std::make_unique<SplitsBoard>(std::move(columns));
}

}  // namespace mrscope::gui
