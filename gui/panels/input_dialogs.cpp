// Bringing one's own input: typed, pasted or picked from the disk.
#include <set>

#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "gui/panels/dialogs.hpp"

namespace mrscope::gui {
namespace {

class InputDialog final : public Dialog {
 public:
  explicit InputDialog(const Scenario& setup)
      : text_(setup.texts.size() == 1 ? setup.texts.front().text : ""),
        as_opened_(text_),
        encoding_(setup.settings.encoding.empty() ? "utf-8" : setup.settings.encoding) {}

  std::string_view title() const override { return "input.title"; }
  Point size() const override { return {720, 470}; }
  std::optional<std::string> unsaved_text() const override {
    return text_ == as_opened_ ? std::nullopt : std::optional(text_);
  }

  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    Rect foot = area.take_bottom(32, 12);
    const std::vector<std::string>& files = scene.session.setup().settings.inputs;
    if (!files.empty()) {
      draw_files(scene, area.take_top(30, 8), files);
    }
    ui.text(area.take_top(22, 4), scene.words("input.how"), ui.muted().sized(13));
    const bool entered =
        ui.text_box("##text", area, text_, ui.code().sized(15), is_new && files.empty());
    if (button(ui, foot.take_right(170), scene.words("input.run"), true) || entered) {
      files.empty() || !text_.empty() ? scene.session.use_text(text_) : read_again(scene);
      is_done = true;
    }
    if (button(ui, foot.take_left(150, 8), scene.words("input.choose"))) {
      next = make_file_dialog();
    }
    if (button(ui, foot.take_left(150), scene.words("input.sample"))) {
      scene.session.use_text(sample_for(scene.session.setup().settings.job).front().text);
      is_done = true;
    }
  }

 private:
  void read_again(Scene& scene) const { scene.session.set("encoding", trimmed(encoding_)); }

  void draw_files(Scene& scene, Rect row, const std::vector<std::string>& files) {
    Canvas& ui = scene.ui;
    const bool clicked = button(ui, row.take_right(110, 8), scene.words("input.read_again"));
    if (ui.text_box("##encoding", row.take_right(130, 8), encoding_, ui.label()) || clicked) {
      read_again(scene);
      is_done = true;
    }
    row.take_right(
        ui.text(row, scene.words("setting.encoding"), ui.label().in(scene.theme.muted).right()),
        16);
    ui.text(row,
            files.size() == 1 ? printable(fs::path(files.front()).filename().native())
                              : scene.words.count(std::ssize(files), "file"),
            ui.label().bold());
  }

  std::string text_;
  std::string as_opened_;
  std::string encoding_;
};

class FileDialog final : public Dialog {
 public:
  FileDialog() { enter(fs::current_path()); }

  std::string_view title() const override { return "files.title"; }
  Point size() const override { return {720, 520}; }

  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    Rect head = area.take_top(30, 8);
    Rect foot = area.take_bottom(32, 10);
    std::optional<fs::path> go_to;
    if (button(ui, head.take_left(60, 8), scene.words("files.up"))) {
      go_to = folder_.parent_path();
    }
    if (ui.text_box("##path", head, typed_, ui.label(), is_new)) {
      go_to = folder_ / typed_;
    }
    scrolling_rows(ui, area, 26, std::ssize(entries_), first_, [&](std::int64_t index, Rect row) {
      const Entry& entry = entries_[index];
      const Pointer pointer = ui.pointer(row);
      if (chosen_.contains(entry.path) || pointer.hovered) {
        ui.fill(row.inset(0, 1),
                chosen_.contains(entry.path) ? scene.theme.soft(scene.theme.accent)
                                             : scene.theme.raised,
                5);
      }
      row = row.inset(10, 0);
      ui.text(row.take_right(90), entry.is_folder ? "" : format_size(entry.size),
              ui.muted().in(scene.theme.text).right());
      ui.text(row, printable(entry.path.filename().native()) + (entry.is_folder ? "/" : ""),
              entry.is_folder ? ui.label().bold() : ui.label());
      if (pointer.clicked && (entry.is_folder || pointer.double_clicked)) {
        go_to = entry.path;
      } else if (pointer.clicked && !chosen_.insert(entry.path).second) {
        chosen_.erase(entry.path);
      }
    });
    const std::string label =
        chosen_.empty() ? scene.words("files.open_folder")
                        : scene.words("files.open",
                                      {{"files", scene.words.count(std::ssize(chosen_), "file")}});
    if (button(ui, foot.take_right(170, 8), label, true)) {
      open(scene, chosen_.empty() ? std::vector<std::string>{folder_}
                                  : std::vector<std::string>(chosen_.begin(), chosen_.end()));
    }
    ui.text(foot, problem_.empty() ? scene.words("files.how") : printable(problem_),
            ui.muted().in(problem_.empty() ? scene.theme.muted : scene.theme.error));
    if (std::error_code unreachable; go_to && fs::is_directory(*go_to, unreachable)) {
      enter(*go_to);
    } else if (go_to) {
      open(scene, {*go_to});
    }
  }

 private:
  struct Entry {
    fs::path path;
    bool is_folder = false;
    std::int64_t size = 0;
  };

  void open(Scene& scene, const std::vector<std::string>& paths) {
    scene.session.open(paths);
    is_done = true;
  }

  void enter(const fs::path& folder) try {
    const fs::path real = fs::canonical(folder);
    const std::vector<fs::path> paths = list_folder(real);
    entries_.clear();
    for (const fs::path& path : paths) {
      if (std::error_code unreadable; !path.filename().native().starts_with('.')) {
        entries_.emplace_back(
            path, fs::is_directory(path, unreadable),
            std::max<std::int64_t>(0, static_cast<std::int64_t>(FileStamp::of(path).size)));
      }
    }
    std::ranges::stable_partition(entries_, &Entry::is_folder);
    typed_ = folder_ = real;
    chosen_.clear();
    problem_.clear();
    first_ = 0;
  } catch (...) {
    problem_ = describe_failure(std::current_exception());
  }

  fs::path folder_;
  std::string typed_;
  std::vector<Entry> entries_;
  std::set<fs::path> chosen_;
  std::string problem_;
  std::int64_t first_ = 0;
};

}  // namespace

std::unique_ptr<Dialog> make_input_dialog(const Session& session) {
  return std::make_unique<InputDialog>(session.setup());
}

std::unique_ptr<Dialog> make_file_dialog() { return std::make_unique<FileDialog>(); }

}  // namespace mrscope::gui
