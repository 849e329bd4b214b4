#include "gui/actions.hpp"
#include "gui/panels/dialogs.hpp"

namespace mrscope::gui {
namespace {

class KeysDialog final : public Dialog {
 public:
  std::string_view title() const override { return "action.keys"; }
  Point size() const override { return {920, 560}; }

  void draw(Scene& scene, Rect area) override {
    std::vector<std::pair<std::string, std::string>> rows;
    for (const Shortcut& shortcut : shortcuts()) {
      rows.emplace_back(shortcut.label, scene.words(fmt::format("action.{}", shortcut.name)));
    }
    rows.emplace_back(fmt::format("1 … {}", view_types().size()), scene.words("action.views"));
    rows.emplace_back("A … D, 0 … 9, Enter", scene.words("action.answer"));
    for (const std::string_view gesture : {"click", "double_click", "wheel", "drop"}) {
      rows.emplace_back(scene.words(fmt::format("mouse.{}", gesture)),
                        scene.words(fmt::format("mouse.{}_does", gesture)));
    }
    const std::size_t in_column = (rows.size() + 1) / 2;
    Rect column;
    for (std::size_t index = 0; const auto& [keys, effect] : rows) {
      if (index++ % in_column == 0) {
        column = area.take_left(430, 16);
      }
      Rect row = column.take_top(area.h / static_cast<float>(in_column));
      scene.ui.text(row.take_left(130, kGap), keys,
                    scene.ui.label().bold().in(scene.theme.accent).right());
      scene.ui.text(row, effect, scene.ui.label().sized(13.5F));
    }
  }
};

}  // namespace

std::unique_ptr<Dialog> make_keys_dialog() { return std::make_unique<KeysDialog>(); }

}  // namespace mrscope::gui
