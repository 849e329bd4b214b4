#include "gui/views/flow_lines.hpp"

#include "core/base/text.hpp"
#include "gui/views/flow_records.hpp"

namespace mrscope::gui {
namespace {

/// More of a line than a card can ever show.
constexpr std::size_t kLongestShown = 96;

struct Word {
  const event::Record* record;
  std::size_t start;
  std::size_t size;
};

/// Where in the line each record's key came from. A key that is no part of the line, even in lower
/// case, came from all of it.
std::vector<Word> find_words(std::string_view line, Records records, std::size_t from,
                             bool is_shifted) {
  std::vector<Word> words;
  std::string lowered;
  std::size_t searched = 0;
  for (const event::Record* record :
       Records(std::ranges::lower_bound(records, is_shifted ? static_cast<std::int64_t>(from) : -1,
                                        {}, &event::Record::column),
               records.end())) {
    std::size_t start = record->column;
    if (record->column < 0) {
      if (lowered.empty()) {
        to_lower_case(line.substr(0, 4 * kLongestShown), lowered);
      }
      start = lowered.size() == std::min(line.size(), 4 * kLongestShown)
                  ? lowered.find(record->key, searched)
                  : std::string::npos;
      searched = start == std::string::npos ? searched : start + record->key.size();
    }
    if (start <= line.size() && record->key.size() <= line.size() - start) {
      words.push_back({record, start, record->key.size()});
    } else if (records.size() == 1) {
      words.push_back({record, 0, line.size()});
    }
    if (words.size() == kLongestShown || (words.empty() && record->column < 0)) {
      break;
    }
  }
  return words;
}

constexpr float kWrappedPitch = 15;
constexpr float kSmallestLetters = 12;

/// The bytes of a line that one row shows.
struct Piece {
  std::size_t from = 0;
  std::size_t end = 0;
};

/// Cut between words. The last piece has all the rest.
std::vector<Piece> wrap(std::string_view line, std::size_t letters, std::size_t most_rows) {
  std::vector<Piece> pieces{{std::min(line.find_first_not_of(' '), line.size()), line.size()}};
  while (pieces.size() < most_rows && line.size() - pieces.back().from > letters) {
    const std::size_t space = line.find_last_of(" \t", pieces.back().from + letters);
    if (space == std::string::npos || space <= pieces.back().from) {
      break;
    }
    pieces.back().end = space;
    pieces.push_back({space + 1, line.size()});
  }
  return pieces;
}

/// Returns where `focus`, a record of this line, stands in this piece of it, if it does.
std::optional<Rect> draw_piece(Scene& scene, Rect rect, const event::Line& line, Piece piece,
                               Records records, const event::Record* focus, bool is_read) {
  Canvas& ui = scene.ui;
  const Ink ink = ui.code().sized(std::clamp(rect.h * 0.68F, kSmallestLetters, 16.0F));
  // A word far along its line is brought into sight.
  const auto letters = static_cast<std::int64_t>(rect.w / ui.width("m", ink));
  const std::int64_t column =
      focus != nullptr ? focus->column - static_cast<std::int64_t>(piece.from) : 0;
  const bool is_shifted =
      piece.end == line.text.size() && column > 4 && column + std::ssize(focus->key) > letters - 1;
  const std::size_t from =
      is_shifted
          ? character_start(line.text, std::min<std::size_t>(focus->column - 4, line.text.size()))
          : piece.from;
  const std::string_view rest = line.text.substr(from, piece.end - from);
  const std::string_view text = rest.substr(0, character_start(rest, kLongestShown));
  const auto shown = [&](std::size_t bytes) {
    return (is_shifted ? "…" : "") + printable(text.substr(0, bytes));
  };
  const Color color = !line.rejected.empty() && is_read ? scene.theme.error
                      : is_read                         ? scene.theme.text
                                                        : scene.theme.muted;
  ui.text(rect, shown(text.size()), ink.in(color));

  std::optional<Rect> focus_rect;
  bool has_lit_word = false;
  for (const Word& word : find_words(line.text, records, from, is_shifted)) {
    const bool is_elsewhere =
        word.start > piece.end || (word.start < piece.from && word.start + word.size <= piece.from);
    if (is_elsewhere) {
      has_lit_word = has_lit_word || scene.is_lit(word.record->group_key());
      continue;
    }
    const std::size_t start = word.start - std::min(word.start, from);
    Rect box = rect;
    box.take_left(ui.width(shown(start), ink));
    if (box.w < 8 || start > text.size()) {
      break;
    }
    const std::string spelt = printable(text.substr(start, word.size));
    box.w = std::min(box.w, ui.width(spelt, ink));
    const Rect around = box.inset(-2.5F, 0);
    if (scene.is_lit(word.record->group_key())) {
      ui.fill(around, scene.lit_color(word.record->partition), 4);
      ui.outline(around, scene.theme.text, 4, 1.2F);
      ui.text(box, spelt, ink.in(scene.theme.on_colour));
      has_lit_word = true;
    } else if (ui.pointer(around).hovered) {
      ui.outline(around, scene.theme.muted, 4);
    }
    select_on_click(scene, around, word.record->group_key());
    focus_rect = word.record == focus ? around : focus_rect;
  }
  // A key that the job made up, or that stands past the card's edge, still came from this line.
  if (!has_lit_word && focus != nullptr && scene.is_lit(focus->group_key())) {
    ui.outline(rect.inset(-2.5F, 0), scene.lit_color(focus->partition), 4, 1.5F);
  }
  if (!line.rejected.empty() && ui.pointer(rect).hovered) {
    ui.tooltip(printable(line.rejected));
  }
  return focus_rect;
}

/// The line's first record of the selected key.
const event::Record* first_lit(const Scene& scene, TaskId map, const event::Line& line) {
  const Lineage* const lineage = scene.session.lineage();
  const Lineage::InTask* const seen = lineage != nullptr ? lineage->in(map) : nullptr;
  const Records lit =
      seen != nullptr ? seen->records.at(event::Place::kEmitted, line.line) : Records();
  return lit.empty() ? nullptr : lit.front();
}

}  // namespace

Rect draw_input_lines(Scene& scene, TaskId map, Rect body) {
  Canvas& ui = scene.ui;
  const TaskRecords* const records = scene.session.records(map, true);
  if (records == nullptr || records->lines.empty()) {
    return body;
  }
  const std::span<const event::Line> lines = records->lines;
  const bool is_detailed = scene.replay.job().detailed;
  const std::int64_t read = is_detailed ? scene.done(map, StepKind::kLine)
                            : scene.replay.has_begun(map, scene.moment) ? std::ssize(lines)
                                                                        : 0;
  const bool is_emitting = scene.is(StepKind::kEmit, map);
  const event::Record* const focus = is_emitting
                                         ? records->at(event::Place::kEmitted)[scene.step.index]
                                         : sought_record(scene, map, event::Place::kEmitted);
  const std::int64_t cursor =
      focus != nullptr
          ? std::ranges::lower_bound(lines, focus->at, {}, &event::Line::line) - lines.begin()
      : is_detailed ? read - 1
                    : 0;
  const Page page = turn_page(scene, body, {std::ssize(lines), std::ssize(lines), cursor});
  const Ink gutter = ui.code().sized(11).in(scene.theme.muted).right();
  const float gutter_width =
      ui.width(fmt::to_string(std::max<std::int64_t>(lines[page.end - 1].offset, 10)), gutter);

  // Where the card has room to spare, lines that would be cut get several rows each.
  const auto letters = static_cast<std::size_t>(std::max(0.0F, body.w - gutter_width - 9) /
                                                ui.width("m", ui.code().sized(kSmallestLetters)));
  const auto rows_each =
      static_cast<std::size_t>(std::max(0.0F, body.h) / kWrappedPitch) / lines.size();
  const bool wraps = rows_each > 1 && std::ranges::any_of(lines, [&](const event::Line& line) {
                       return line.text.size() > letters;
                     });

  Rect source = body;
  for (std::int64_t index = page.first; index < page.end; ++index) {
    const event::Line& line = lines[index];
    const std::vector<Piece> pieces = wrap(line.text, letters, wraps ? rows_each : 1);
    const auto rows = static_cast<float>(pieces.size());
    Rect rect = wraps ? body.take_top(kWrappedPitch * rows) : page.slot(index);
    const float pitch = rect.h / rows;
    const bool is_current = index == read - 1 && (is_emitting || scene.is(StepKind::kLine, map));
    if (is_current) {
      ui.fill(rect.inset(-5, -1), scene.theme.raised, 5);
    }
    ui.text(rect.take_left(gutter_width, 9).take_top(pitch), fmt::to_string(line.offset), gutter);
    source = is_current ? Rect(rect).take_top(pitch) : source;
    for (const Piece piece : pieces) {
      const std::optional<Rect> word = draw_piece(
          scene, rect.take_top(pitch), line, piece, records->at(event::Place::kEmitted, line.line),
          focus != nullptr && focus->at == line.line ? focus : first_lit(scene, map, line),
          index < read);
      source = is_current ? word.value_or(source) : source;
    }
  }
  return source;
}

}  // namespace mrscope::gui
