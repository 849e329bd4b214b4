#include "gui/draw/prose_box.hpp"

#include "core/base/line_breaks.hpp"

namespace mrscope::gui {
namespace {

constexpr float kLineSpacing = 1.36F;

Ink ink_for(const Canvas& ui, Span::Style style, Ink ink) {
  if (style == Span::Style::kCode) {
    return ui.code().sized(ink.size - 1).in(ink.color);
  }
  return style == Span::Style::kFigure ? ink.bold().in(ui.theme.accent) : ink;
}

/// The prose in the smallest parts after which a line may end. One may have several styles.
std::vector<Prose> words_of(const Prose& prose) {
  constexpr std::size_t kKeptWhole = 16;  // as "128 MiB" and "[2.0, 10.0]" should be
  std::vector<std::size_t> breaks = line_breaks(plain(prose));
  for (std::size_t start = 0; const auto& [text, style] : prose) {
    if (style != Span::Style::kPlain && text.size() <= kKeptWhole) {
      std::erase_if(breaks, [&](std::size_t at) { return at > start && at < start + text.size(); });
    }
    start += text.size();
  }
  std::vector<Prose> words(breaks.size());
  std::size_t word = 0;
  std::size_t at = 0;
  for (const Span& span : prose) {
    for (std::string_view rest = span.text; !rest.empty();) {
      const std::size_t length = std::min(rest.size(), breaks[word] - at);
      words[word].emplace_back(std::string(rest.substr(0, length)), span.style);
      rest.remove_prefix(length);
      at += length;
      word += at == breaks[word] ? 1 : 0;
    }
  }
  return words;
}

}  // namespace

void ProseBox::lay_out(const Canvas& ui, float width, Ink ink) {
  const float line = ink.size * kLineSpacing;
  const float space = ui.width(" ", ink);
  pieces_.clear();
  Point at;
  for (const Prose& word : words_of(prose_)) {
    float needed = word.back().text.ends_with(' ') ? -space : 0;
    for (const Span& span : word) {
      needed += ui.width(span.text, ink_for(ui, span.style, ink));
    }
    if (at.x > 0 && at.x + needed > width) {
      at = {0, at.y + line};
    }
    for (const Span& span : word) {
      if (at.x == 0 || pieces_.back().span.style != span.style) {
        pieces_.push_back({{"", span.style}, {at.x, at.y, 0, line}});
      }
      Piece& piece = pieces_.back();
      piece.span.text += span.text;
      piece.rect.w = ui.width(piece.span.text, ink_for(ui, span.style, ink));
      at.x = piece.rect.right();
    }
  }
  size_ = ink.size;
  height_ = at.y + line;
}

void ProseBox::draw(Canvas& ui, Rect rect, const Prose& prose, Ink ink, float align) {
  constexpr float kSmallest = 12;
  // A letter's width stands for the font's size in pixels, which the window's size changes.
  if (const std::array room{rect.w, rect.h, ui.width("m", ink)}; room != room_ || prose != prose_) {
    room_ = room;
    prose_ = prose;
    scrolled_ = 0;
    for (lay_out(ui, rect.w, ink); height_ > rect.h + 2 && size_ > kSmallest;) {
      lay_out(ui, rect.w, ink.sized(size_ - 1));
    }
  }
  scrolled_ = std::clamp(scrolled_ - (ui.pointer(rect).wheel * size_), 0.0F,
                         std::max(height_ - rect.h, 0.0F));
  const float top = rect.y + (std::max(rect.h - height_, 0.0F) * align) - scrolled_;
  ui.clipped(rect.inset(-1, -2), [&] {
    for (const auto& [span, place] : pieces_) {
      ui.text({rect.x + place.x, top + place.y, place.w + 2, place.h}, span.text,
              ink_for(ui, span.style, ink.sized(size_)));
    }
  });
  if (ui.memory.transcript != nullptr) {
    ui.memory.transcript->emplace_back(plain(prose), rect);
  }
}

}  // namespace mrscope::gui
