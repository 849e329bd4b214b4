#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

constexpr float kNarrowestCell = 16;

/// One character of the input.
struct Cell {
  std::int64_t offset = 0;
  std::string text;
  bool is_sign = false;  // for something invisible
};

std::vector<Cell> cells_from(std::string_view text, std::int64_t offset, std::size_t count) {
  offset = static_cast<std::int64_t>(character_start(text, offset));
  std::vector<Cell> cells;
  for (std::string_view rest = text.substr(offset); !rest.empty() && cells.size() < count;) {
    const char* const start = rest.data();
    const int character = take_character(rest);
    const bool is_sign = character < 0 || character > 0xffff || is_invisible(character);
    const char* const sign = character == '\n'   ? "¶"
                             : character == '\r' ? "←"
                             : character == '\t' ? "→"
                                                 : "¤";
    cells.emplace_back(start - text.data(), is_sign ? sign : std::string(start, rest.data()),
                       is_sign);
  }
  return cells;
}

/// The bytes that this step is about: a word, or else the line that was read last.
std::pair<std::int64_t, std::int64_t> bytes_in_hand(const Scene& scene, TaskId map,
                                                    const TaskRecords& records) {
  const std::int64_t lines = scene.done(map, StepKind::kLine);
  if (lines == 0) {
    return {scene.replay.split(map.index).start, scene.replay.split(map.index).start};
  }
  const event::Line& line = records.lines[lines - 1];
  if (scene.is(StepKind::kEmit, map)) {
    const event::Record& record = *records.at(event::Place::kEmitted)[scene.step.index];
    if (record.column >= 0) {
      return {line.offset + record.column, line.offset + record.column + std::ssize(record.key)};
    }
  }
  return {line.offset, line.offset + std::ssize(line.text)};
}

float remark_size(Rect band) { return band.h > 36 ? 14 : 12; }

/// Shades the split, and marks its edges and the two ends that the line rule moves.
void draw_edges(Scene& scene, TaskId map, Rect band, const std::function<float(std::int64_t)>& x_of,
                std::int64_t size) {
  Canvas& ui = scene.ui;
  const event::Split& split = scene.replay.split(map.index);
  const std::int64_t end =
      scene.replay.input_of(map.index).gzip ? size : split.start + split.length;
  const auto span = [&](std::int64_t from, std::int64_t to) {
    return Rect{x_of(from), band.y, x_of(to) - x_of(from), band.h};
  };
  ui.fill(span(split.start, end), scene.theme.soft(scene.theme.accent), 4);
  const auto* const read = scene.trace.last<event::Read>(map);
  const auto remark = [&](Rect part, std::string_view key) {
    const Ink ink = ui.muted().sized(remark_size(band)).in(scene.theme.accent);
    const float width = ui.width(scene.words(key), ink);
    const float x = std::clamp(part.x + (3 * ink.size), band.x, band.right() - width);
    ui.text({x, band.y - 17, width, 16}, scene.words(key), ink);
  };
  if (const Rect head =
          read != nullptr ? span(split.start, read->lines > 0 ? read->first_byte : end) : Rect();
      head.w > 1) {
    ui.fill(head, scene.theme.raised, 4);
    remark(head, "inside.skipped");
  }
  if (const Rect tail = read != nullptr && read->lines > 0 ? span(end, read->end_byte) : Rect();
      tail.w > 1) {
    ui.outline(tail, scene.theme.accent, 4, 1.2F);
    const std::string_view text = scene.replay.input_of(map.index).text;
    const bool is_whole = end > 0 && end <= std::ssize(text) && text[end - 1] == '\n';
    remark(tail, is_whole ? "inside.on_edge" : "inside.overrun");
  }
  for (const std::int64_t edge : {split.start, end}) {
    if (const float x = x_of(edge); edge > 0 && edge < size && x > band.x && x < band.right()) {
      ui.fill({x - 1, band.y - 3, 2, band.h + 6}, scene.theme.text);
      ui.text({x - 60, band.y - 17, 120, 15}, scene.words("inside.edge"),
              ui.muted().sized(remark_size(band) - 0.5F).in(scene.theme.text).centered());
    }
  }
}

void draw_characters(Scene& scene, TaskId map, const TaskRecords& records, Rect band) {
  Canvas& ui = scene.ui;
  const std::string_view text = scene.replay.input_of(map.index).text;
  const event::Split& split = scene.replay.split(map.index);
  const auto* const read = scene.trace.last<event::Read>(map);
  // A short input is drawn large.
  const float pitch = std::clamp(band.w * share(1, text.size() + 1), kNarrowestCell, band.h * 0.8F);
  const auto room = static_cast<std::int64_t>(band.w / pitch);
  const auto [hand_start, hand_end] = bytes_in_hand(scene, map, records);
  // The ruler turns a page at a time, and holds still in between.
  const std::int64_t first = std::max<std::int64_t>(split.start - 8, 0);
  const std::int64_t page = std::max<std::int64_t>(room - 20, 1);
  const std::int64_t offset =
      std::ssize(text) <= room
          ? 0
          : first + (std::max<std::int64_t>(hand_start - first - 8, 0) / page * page);
  const std::vector<Cell> cells =
      cells_from(text, std::clamp<std::int64_t>(offset, 0, std::ssize(text)), room);
  const auto x_of = [&](std::int64_t byte) {
    return band.x +
           (pitch * static_cast<float>(std::ranges::lower_bound(cells, byte, {}, &Cell::offset) -
                                       cells.begin()));
  };
  draw_edges(scene, map, band, x_of, std::ssize(text));
  for (const Cell& cell : cells) {
    const bool is_own =
        read != nullptr && cell.offset >= read->first_byte && cell.offset < read->end_byte;
    const Rect rect{x_of(cell.offset), band.y, pitch, band.h};
    ui.text(rect.inset(-4, 0), cell.text,
            ui.code()
                .sized(std::max(16.0F, pitch * 0.8F))
                .in(is_own && !cell.is_sign ? scene.theme.text : scene.theme.muted)
                .centered());
    if (ui.pointer(rect).hovered) {
      ui.tooltip(scene.words("inside.byte", {{"offset", cell.offset}}));
    }
  }
  for (float free_from = band.x; const Cell& cell : cells) {
    if ((cell.offset == 0 || text[cell.offset - 1] == '\n' ||
         (text[cell.offset - 1] == '\r' && text[cell.offset] != '\n')) &&
        x_of(cell.offset) >= free_from) {
      const Rect label{x_of(cell.offset) + 3, band.bottom() + 7, 80, 14};
      free_from = label.x + 6 +
                  ui.text(label, fmt::to_string(cell.offset),
                          ui.code().sized(remark_size(band) - 1).in(scene.theme.muted));
    }
  }
  ui.fill({x_of(hand_start), band.bottom() + 2, x_of(hand_end) - x_of(hand_start), 3.5F},
          scene.theme.accent, 1.5F);
}

void draw_whole_file(Scene& scene, TaskId map, Rect band) {
  const event::Input& input = scene.replay.input_of(map.index);
  const event::Split& split = scene.replay.split(map.index);
  scene.ui.fill(band, scene.theme.background, 4);
  draw_edges(
      scene, map, band,
      [&](std::int64_t byte) {
        return band.x + (band.w * std::min(1.0F, share(byte, input.bytes)));
      },
      input.bytes);
  if (const auto* const read = scene.trace.last<event::Read>(map)) {
    scene.ui.text(
        {band.x, band.bottom() + 5, band.w, 16},
        scene.words("inside.bytes_read", {{"start", split.start},
                                          {"end", split.start + split.length},
                                          {"file", printable(input.name)},
                                          {"size", format_size(input.bytes)},
                                          {"lines", scene.words.count(read->lines, "line")},
                                          {"first", read->first_byte},
                                          {"last", read->end_byte}}),
        scene.ui.muted());
  }
}

}  // namespace

void draw_byte_ruler(Scene& scene, TaskId map, Rect area) {
  area.take_top(17);
  const Rect band = area.take_top(std::clamp(area.h - 23, 30.0F, 54.0F));
  if (const TaskRecords* const records = scene.replay.records(map)) {
    draw_characters(scene, map, *records, band);
  } else {
    draw_whole_file(scene, map, band);
  }
}

}  // namespace mrscope::gui
