#include "gui/draw/widgets.hpp"

#include <fmt/format.h>
#include <imgui.h>

namespace mrscope::gui {
namespace {

constexpr float kControlRounding = 6;

void frame(Canvas& ui, Rect rect, bool is_hovered) {
  ui.fill(rect, is_hovered ? ui.theme.raised : ui.theme.card.towards(ui.theme.raised, 0.4F),
          kControlRounding);
  ui.outline(rect, ui.theme.border, kControlRounding);
}

}  // namespace

Rect panel(Canvas& ui, Rect rect, std::string_view title, std::string_view remark) {
  ui.fill(rect, ui.theme.card, kRounding);
  rect = rect.inset(14, 8);
  Rect head = rect.take_top(26, 4);
  head.take_left(ui.text(head, title, ui.title().sized(15.5F)), kGap);
  ui.text(head, remark, ui.muted().right());
  return rect;
}

bool invitation(Canvas& ui, Rect rect, std::string_view title, std::string_view text,
                std::string_view action) {
  ui.fill(rect, ui.theme.card, kRounding);
  Rect middle = rect.centered(520, 150);
  ui.text(middle.take_top(34), title, ui.title().sized(20));
  ui.paragraph(middle.take_top(60, 10), text, ui.label().sized(15).in(ui.theme.muted));
  return button(ui, middle.take_left(150).take_top(34), action, true);
}

bool button(Canvas& ui, Rect rect, std::string_view label, bool is_primary) {
  const Pointer pointer = ui.pointer(rect);
  if (is_primary) {
    ui.fill(rect, ui.theme.accent.towards(ui.theme.text, pointer.hovered ? 0.2F : 0),
            kControlRounding);
  } else {
    frame(ui, rect, pointer.hovered);
  }
  ui.text(rect.inset(4, 0), label,
          (is_primary ? ui.label().bold().in(ui.theme.on_colour) : ui.label()).centered());
  return pointer.clicked;
}

bool toggle(Canvas& ui, Rect rect, bool is_on, const std::string& name) {
  const Rect track = rect.centered(34, 18);
  ui.fill(track, is_on ? ui.theme.accent : ui.theme.border, 9);
  ui.disc({is_on ? track.right() - 9 : track.x + 9, track.center().y}, 7, {1, 1, 1});
  return ui.control(rect, name).clicked;
}

bool checkbox(Canvas& ui, Rect rect, bool& is_on, std::string_view label) {
  const Pointer pointer = ui.pointer(rect);
  is_on = is_on != pointer.clicked;
  const Rect box = rect.take_left(16, 9).centered(16, 16);
  if (is_on) {
    ui.fill(box, ui.theme.accent, 4);
    ui.line({box.x + 3, box.y + 8}, {box.x + 6.5F, box.y + 11.5F}, ui.theme.on_colour, 2);
    ui.line({box.x + 6, box.y + 11.5F}, {box.x + 12.5F, box.y + 4}, ui.theme.on_colour, 2);
  } else {
    ui.outline(box, pointer.hovered ? ui.theme.text : ui.theme.muted, 4);
  }
  ui.text(rect, label, ui.label());
  return pointer.clicked;
}

std::optional<std::size_t> segments(Canvas& ui, Rect rect, std::span<const std::string> labels,
                                    std::size_t chosen) {
  frame(ui, rect, false);
  rect = rect.inset(2, 2);
  float spare = rect.w;
  for (const std::string& label : labels) {
    spare -= ui.width(label, ui.label());
  }
  std::optional<std::size_t> clicked;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    const Rect part = rect.take_left(ui.width(labels[index], ui.label()) +
                                     (spare / static_cast<float>(labels.size())));
    const Pointer pointer = ui.pointer(part);
    if (index == chosen) {
      ui.fill(part, ui.theme.soft(ui.theme.accent), 5);
    }
    ui.text(part, labels[index],
            ui.label()
                .in(index == chosen || pointer.hovered ? ui.theme.text : ui.theme.muted)
                .centered());
    clicked = pointer.clicked ? index : clicked;
  }
  return clicked;
}

std::optional<std::string> Stepped::from(std::int64_t count, std::int64_t least,
                                         std::int64_t step) const {
  const std::int64_t next = count + (direction * step);
  return typed || next == count || next < least ? typed : fmt::to_string(next);
}

Stepped stepper(Canvas& ui, Rect rect, const std::string& name, const std::string& value) {
  Canvas::Memory& memory = ui.memory;
  Stepped result;
  const auto edit = [&](bool is_new) {
    const bool entered = ui.text_box("##value", rect, memory.edit_text, ui.label(), is_new);
    if (entered || ImGui::IsItemDeactivated()) {
      memory.editing.clear();
      if (memory.edit_text != value && !ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        result.typed = memory.edit_text;
      }
    }
  };
  if (memory.editing == name) {
    edit(false);
    return result;
  }
  frame(ui, rect, false);
  Rect middle = rect;
  for (const int direction : {-1, 1}) {
    const Rect end = direction < 0 ? middle.take_left(22) : middle.take_right(22);
    const Pointer pointer = ui.control(
        end, ui.words(direction < 0 ? "control.less" : "control.more", {{"name", name}}));
    ui.text(end, direction < 0 ? "−" : "+",
            ui.label().sized(15).in(pointer.hovered ? ui.theme.text : ui.theme.muted).centered());
    result.direction = pointer.clicked ? direction : result.direction;
  }
  ui.text(middle.inset(-4, 0), value, ui.label().bold().centered());
  if (ui.control(middle, ui.words("control.type", {{"name", name}})).clicked) {
    memory.editing = name;
    memory.edit_text = value;
    edit(true);
  }
  return result;
}

void popup(Canvas& ui, const std::string& name, Rect anchor, Point size,
           std::function<void(Rect)> draw) {
  if (ui.memory.open_menu != name) {
    return;
  }
  ui.shows_menu = true;
  const bool opened_now = ui.takes_input;  // by the very click that would otherwise close it
  Rect box{std::min(anchor.x, ui.screen().w - size.x - 8), anchor.bottom() + 4, size.x, size.y};
  box.y = box.bottom() > ui.screen().h ? anchor.y - size.y - 4 : box.y;
  ui.on_top([&ui, box, opened_now, draw = std::move(draw)] {
    ui.fill(box, ui.theme.card, kRounding);
    ui.outline(box, ui.theme.border, kRounding);
    draw(box.inset(6, 6));
    if (!opened_now && ui.pointer(ui.screen()).clicked && !ui.pointer(box).hovered) {
      ui.memory.open_menu.clear();
    }
  });
}

void menu(Canvas& ui, const std::string& name, Rect anchor, std::vector<MenuItem> items) {
  constexpr float kRow = 29;
  float width = anchor.w;
  for (const MenuItem& item : items) {
    width = std::max(
        width, ui.width(item.label, ui.label().bold()) + ui.width(item.remark, ui.muted()) + 56);
  }
  const Point size{width, (kRow * static_cast<float>(items.size())) + 12};
  popup(ui, name, anchor, size, [&ui, items = std::move(items)](Rect box) {
    for (const MenuItem& item : items) {
      const Rect row = box.take_top(kRow);
      const Pointer pointer = ui.pointer(row);
      if (pointer.hovered) {
        ui.fill(row, ui.theme.raised, kControlRounding);
      }
      ui.text(row.inset(10, 0), item.label,
              item.is_chosen ? ui.label().bold().in(ui.theme.accent) : ui.label());
      ui.text(row.inset(10, 0), item.remark, ui.muted().right());
      if (pointer.clicked) {
        ui.memory.open_menu.clear();
        item.choose();
      }
    }
  });
}

bool menu_button(Canvas& ui, Rect rect, const std::string& name, std::string_view label) {
  const Pointer pointer = ui.control(rect, name);
  frame(ui, rect, pointer.hovered);
  Rect inside = rect.inset(9, 0);
  const Point arrow = (label.empty() ? inside : inside.take_right(9, 3)).center();
  if (label.empty()) {
    for (const float dy : {-4.5F, 0.0F, 4.5F}) {
      ui.fill({arrow.x - 7, arrow.y + dy - 0.75F, 14, 1.5F}, ui.theme.text);
    }
  } else {
    ui.text(inside, label, ui.label());
    ui.triangle({arrow.x - 4, arrow.y - 2}, {arrow.x + 4, arrow.y - 2}, {arrow.x, arrow.y + 3},
                ui.theme.muted);
  }
  return pointer.clicked;
}

void dropdown(Canvas& ui, Rect rect, const std::string& name, std::string_view label,
              const std::function<std::vector<MenuItem>()>& items) {
  if (menu_button(ui, rect, name, label)) {
    ui.memory.open_menu = name;
  }
  if (ui.memory.open_menu == name) {
    menu(ui, name, rect, items());
  }
}

void scrolling_rows(Canvas& ui, Rect rect, float row_height, std::int64_t rows, std::int64_t& first,
                    const std::function<void(std::int64_t, Rect)>& draw_row) {
  const auto in_sight = static_cast<std::int64_t>(std::max(rect.h / row_height, 0.0F));
  const float wheel = ui.pointer(rect).wheel;
  first -= static_cast<std::int64_t>(wheel > 0 ? std::ceil(2 * wheel) : std::floor(2 * wheel));
  const Rect track = rows > in_sight ? rect.take_right(4, 6) : Rect();
  if (ui.pointer(track.inset(-5, 0)).held) {
    first = static_cast<std::int64_t>(share(ui.mouse().y - track.y, track.h) *
                                      static_cast<float>(rows)) -
            (in_sight / 2);
  }
  first = std::clamp<std::int64_t>(first, 0, std::max<std::int64_t>(rows - in_sight, 0));
  const float thumb = std::max(14.0F, track.h * share(in_sight, rows));
  ui.fill({track.x, track.y + ((track.h - thumb) * share(first, rows - in_sight)), track.w, thumb},
          ui.theme.border, 2);
  for (std::int64_t row = first; row < std::min(rows, first + in_sight); ++row) {
    draw_row(row, rect.take_top(row_height));
  }
}

std::optional<std::size_t> bar_chart(Canvas& ui, Rect rect, std::span<const Bar> bars) {
  if (bars.empty()) {
    return std::nullopt;
  }
  const Rect labels = rect.take_bottom(17);
  rect.take_top(17);
  const Bar& tallest = *std::ranges::max_element(bars, {}, &Bar::amount);
  const float pitch = rect.w / static_cast<float>(bars.size());
  const float widest_amount = ui.width(tallest.amount_text, ui.muted());
  const auto label_every =
      static_cast<std::size_t>(std::ceil((ui.width(bars.back().label, ui.muted()) + 8) / pitch));
  ui.fill({rect.x, rect.bottom(), rect.w, 1}, ui.theme.border);
  std::optional<std::size_t> clicked;
  for (std::size_t index = 0; index < bars.size(); ++index) {
    const Bar& bar = bars[index];
    const Rect column{rect.x + (pitch * static_cast<float>(index)), rect.y, pitch, rect.h};
    Rect shape = column.centered(std::min(pitch * 0.74F, 56.0F), rect.h);
    shape = shape.take_bottom(rect.h * share(bar.amount, tallest.amount));
    ui.fill(shape, bar.color, pitch > 12 ? 2 : 0);
    if (pitch > widest_amount + 2 || &bar == &tallest) {
      const float x = std::clamp(column.center().x - 45, rect.x - 45 + (widest_amount / 2),
                                 std::max(rect.x, rect.right() - 45 - (widest_amount / 2)));
      ui.text({x, shape.y - 17, 90, 17}, bar.amount_text, ui.muted().in(ui.theme.text).centered());
    }
    if (index % label_every == 0) {
      ui.text({column.center().x - 40, labels.y + 1, 80, labels.h}, bar.label,
              ui.muted().centered());
    }
    if (const Pointer pointer = ui.pointer(column); pointer.hovered) {
      ui.tooltip(fmt::format("{}: {}", bar.label, bar.amount_text));
      clicked = pointer.clicked ? std::optional(index) : std::nullopt;
    }
  }
  return clicked;
}

}  // namespace mrscope::gui
