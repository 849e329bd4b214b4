#include "gui/panels/dialogs.hpp"

namespace mrscope::gui {
namespace {

constexpr auto kExtensions =
    std::to_array<std::string_view>({".png", ".gif", ".mp4", ".mrt", ".toml"});

class ExportDialog final : public Dialog {
 public:
  explicit ExportDialog(std::function<void(ExportRequest)> start) : start_(std::move(start)) {}

  std::string_view title() const override { return "export.title"; }
  Point size() const override { return {640, 270}; }

  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    if (is_new) {
      path_ = fs::current_path() /
              fmt::format("{}.png", fs::path(scene.replay.job().name).filename().native());
    }
    const std::string extension = fs::path(path_).extension();
    const auto kind =
        static_cast<std::size_t>(std::ranges::find(kExtensions, extension) - kExtensions.begin());
    const bool is_known = kind < kExtensions.size();
    std::vector<std::string> labels;
    for (const std::string_view each : kExtensions) {
      labels.push_back(scene.words(fmt::format("export{}", each)));
    }
    if (const auto chosen = segments(ui, area.take_top(32, 8), labels, kind)) {
      path_ = fs::path(path_).replace_extension(kExtensions[*chosen]);
    }
    ui.text(area.take_top(24, 8),
            scene.words(is_known ? fmt::format("export{}_about", extension) : "export.unknown"),
            ui.muted().sized(13));
    const bool entered = ui.text_box("##file", area.take_top(32, 8), path_, ui.label());
    if (extension == ".gif" || extension == ".mp4") {
      checkbox(ui, area.take_top(26), only_stage_,
               scene.words(
                   "export.only_stage",
                   {{"stage", scene.words(fmt::format("stage.{}", name_of(scene.step.stage)))}}));
    }
    std::error_code unreachable;
    const bool replaces = fs::exists(path_, unreachable);
    Rect foot = area.take_bottom(32);
    // Enter never writes over a file: that takes the button, which then says so.
    if (is_known && (button(ui, foot.take_right(140, kGap),
                            scene.words(replaces ? "export.replace" : "export.save"), true) ||
                     (entered && !replaces))) {
      start_({path_, only_stage_ ? std::optional(scene.step.stage) : std::nullopt});
      is_done = true;
    }
    ui.text(foot, replaces ? scene.words("export.exists") : "",
            ui.label().in(scene.theme.warning).right());
  }

 private:
  std::function<void(ExportRequest)> start_;
  std::string path_;
  bool only_stage_ = false;
};

}  // namespace

std::unique_ptr<Dialog> make_export_dialog(std::function<void(ExportRequest)> start) {
  return std::make_unique<ExportDialog>(std::move(start));
}

}  // namespace mrscope::gui
