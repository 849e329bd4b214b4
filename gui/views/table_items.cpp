#include "gui/views/table_items.hpp"

#include "core/base/numbers.hpp"
#include "core/replay/table_rows.hpp"
#include "gui/views/chip.hpp"

namespace mrscope::gui {
namespace {

void draw_box(Scene& scene, Rect rect, std::string_view name, std::string_view remark,
              Color surface, float opacity) {
  scene.ui.fill(rect, surface.faded(opacity), 4);
  const Ink ink = scene.ui.label().sized(12).in(scene.theme.text.faded(opacity));
  rect = rect.inset(6, 0);
  rect.take_left(scene.ui.text(rect, name, ink.bold()), 4);
  if (scene.ui.width(remark, ink) <= rect.w) {
    scene.ui.text(rect, remark, ink.right());
  }
}

}  // namespace

void draw_put(Scene& scene, Rect rect, const event::TableStep& put, float opacity) {
  if (put.puts == 1) {
    draw_chip(scene, rect,
              {visible_key(put.row), fmt::format("p{}", put.task.index),
               key_of_put(scene.replay, put).value_or(std::string(put.row)), put.task.index,
               put.task.index},
              opacity);
  } else {
    draw_box(scene, rect, scene.words.count(put.puts, "put"), fmt::format("p{}", put.task.index),
             scene.theme.soft(scene.theme.partition(put.task.index)), opacity);
  }
}

void draw_file(Scene& scene, Rect rect, const event::TableStep& file, bool is_current,
               float opacity) {
  const std::string name =
      scene.words(file.shared ? "table.file_part" : "table.file", {{"n", file.outputs.front()}});
  const std::string size = (file.shared ? "≈" : "") + format_size(file.bytes);
  draw_box(scene, rect, is_load(file) ? fmt::format("{} · p{}", name, file.task.index) : name, size,
           is_load(file) ? scene.theme.soft(scene.theme.partition(file.task.index))
           : file.shared ? scene.theme.card
                         : scene.theme.raised,
           opacity);
  if (is_current || file.shared) {
    scene.ui.outline(rect, (is_current ? scene.theme.text : scene.theme.border).faded(opacity), 4);
  }
  if (scene.ui.pointer(rect).hovered) {
    scene.ui.tooltip(scene.words(
        "table.file_tip", {{"cells", scene.words.count(file.cells, "cell")}, {"bytes", size}}));
  }
}

}  // namespace mrscope::gui
