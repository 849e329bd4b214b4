#include "gui/views/chip.hpp"

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope::gui {

std::string visible_key(std::string_view key) {
  constexpr std::size_t kLongest = 120;
  if (key.empty()) {
    return "\"\"";
  }
  // The TABs in a key are those between a tuple's items, and \t would read as a part of the next.
  const std::string shown =
      shortened(key, kLongest) | std::views::split('\t') |
      std::views::transform([](auto item) { return printable(std::string_view(item)); }) |
      std::views::join_with(std::string_view(" · ")) | std::ranges::to<std::string>();
  return key.front() == ' ' || key.back() == ' ' ? fmt::format("\"{}\"", shown) : shown;
}

Chip Chip::of(const event::Record& record, bool shows_partition) {
  std::string value = fields_text(shortened(record.value, 40));
  if (record.copies > 1) {
    value += " ×" + format_count(record.copies);
  }
  return {record.group.empty() ? visible_key(record.key) : fields_text(record.key), value,
          std::string(record.group_key()), shows_partition ? record.partition : kNoPartition,
          record.partition};
}

Chip Chip::of(const event::ReduceCall& call, const TaskRecords* records) {
  const Records values =
      records != nullptr ? records->at(event::Place::kReduceInput, call.call) : Records();
  return {visible_key(call.key),
          values.empty() ? "×" + format_count(call.values)
                         : values_text(values, call.values, call.values <= 5 ? 5 : 2),
          std::string(call.key), call.task.index, call.task.index};
}

std::string call_result(const Scene& scene, const event::ReduceCall& call,
                        const TaskRecords* records) {
  if (scene.replay.job().opaque_reducers) {
    return scene.words("flow.script");
  }
  const Records outputs =
      records != nullptr ? records->at(event::Place::kOutput, call.call) : Records();
  return outputs.size() == 1 && !outputs.front()->value.empty()
             ? fields_text(outputs.front()->value)
             : outputs_text(scene.trace, call.outputs, scene.words);
}

float chip_width_for(Records records) {
  constexpr std::size_t kLookedAt = 24;
  constexpr float kLetter = 7.5F;
  std::size_t letters = 4;
  for (const event::Record* record : records.first(std::min(records.size(), kLookedAt))) {
    letters =
        std::max(letters, record->key.size() + record->value.size() + (record->copies > 1 ? 8 : 0));
  }
  return (static_cast<float>(letters) * kLetter) + 20;
}

void select_on_click(Scene& scene, Rect rect, std::string_view group) {
  if (scene.ui.pointer(rect).clicked) {
    scene.select_key(scene.session.key() == group ? std::nullopt
                                                  : std::optional<std::string>(group));
  }
}

void draw_chip(Scene& scene, Rect rect, const Chip& chip, float opacity) {
  Canvas& ui = scene.ui;
  const Theme& theme = scene.theme;
  const bool is_lit = scene.is_lit(chip.group);
  const Color color =
      is_lit ? scene.lit_color(chip.destination) : theme.partition(chip.destination);
  const Color surface = is_lit                                 ? color
                        : chip.partition == Chip::kNoPartition ? theme.raised
                                                               : theme.soft(color);
  const bool is_hovered = ui.pointer(rect).hovered;
  ui.fill(rect, surface.faded(opacity), 5);
  if (is_lit || is_hovered) {
    ui.outline(rect, theme.text.faded(opacity), 5, is_lit ? 1.6F : 1);
  }
  Rect inside = rect.inset(6, 0);
  // Smaller before it is cut, and a value that is cut anyway leaves its room to the key.
  const float letters = share(ui.width(chip.key + chip.value, ui.code().sized(16)), 16);
  const Ink ink =
      ui.code()
          .sized(std::clamp(std::min(rect.h * 0.62F, share(inside.w - 8, letters) - 0.5F), 11.5F,
                            16.0F))
          .in((is_lit ? theme.on_colour : theme.text).faded(opacity));
  const float key_width = ui.width(chip.key, ink.bold());
  const float least_room = inside.w * (ui.width(chip.value, ink) > inside.w * 0.6F ? 0.22F : 0.4F);
  const float value_room = std::max(least_room, inside.w - key_width - 5);
  const float value_width = ui.text(Rect(inside).take_right(value_room), chip.value, ink.right());
  inside.take_right(value_width, chip.value.empty() ? 0 : 4);
  ui.text(inside, chip.key, ink.bold());
  if (is_hovered && (key_width > inside.w || ui.width(chip.value, ink) > value_room)) {
    ui.tooltip(fmt::format("{}   {}", chip.key, chip.value));
  }
  select_on_click(scene, rect, chip.group);
}

std::vector<std::ptrdiff_t> pair_up(std::span<const Chip> from, std::span<const Chip> to,
                                    bool by_group) {
  std::vector<std::ptrdiff_t> partners;
  std::vector<bool> is_taken(to.size());
  for (const Chip& chip : from) {
    std::ptrdiff_t partner = -1;
    for (std::ptrdiff_t index = 0; index < std::ssize(to) && (partner < 0 || is_taken[partner]);
         ++index) {
      if (to[index].group == chip.group && (by_group || to[index].key == chip.key)) {
        partner = index;
      }
    }
    if (partner >= 0) {
      is_taken[partner] = true;
    }
    partners.push_back(partner);
  }
  return partners;
}

}  // namespace mrscope::gui
