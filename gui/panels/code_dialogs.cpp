// A user's own code: editing it, and agreeing to run another's.
#include <ranges>

#include "core/base/text.hpp"
#include "core/external/load_job.hpp"
#include "core/input/encoding.hpp"
#include "gui/panels/dialogs.hpp"

namespace mrscope::gui {
namespace {

/// A trace carries its job's code, and the file that it names may be gone, newer or another's.
bool is_text_of(const fs::path& file, const std::string& text) try {
  return fs::is_regular_file(file) && read_text_file(file) == text;
} catch (const std::exception&) {
  return false;
}

class CodeDialog final : public Dialog {
 public:
  CodeDialog(Session& session, bool may_save)
      : path_(session.settings().job), stamp_(FileStamp::of(path_)) {
    try {
      if (is_python_job(path_.native())) {
        const std::optional<std::string>& held = session.source();
        saves_ = !held || (may_save && is_text_of(path_, *held));
        text_ = held ? *held : read_text_file(path_);
        std::erase(*text_, '\r');
        as_opened_ = text_;
      }
    } catch (...) {
      problem_ = describe_failure(std::current_exception());
    }
  }

  std::string_view title() const override { return "code.title"; }
  Point size() const override { return text_ ? Point{900, 640} : Point{620, 170}; }
  std::optional<std::string> unsaved_text() const override {
    return text_ == as_opened_ ? std::nullopt : text_;
  }

  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    if (!text_) {
      ui.paragraph(area, problem_.empty() ? scene.words("code.not_python") : printable(problem_),
                   ui.label().sized(14));
      return;
    }
    Rect foot = area.take_bottom(34, kGap);
    const bool entered = ui.code_box("##code", area, *text_, ui.code().sized(14), is_new);
    if (button(ui, foot.take_right(250, kGap),
               scene.words(saves_ ? "code.run" : "code.run_unsaved"), true) ||
        entered) {
      save(scene);
    }
    const std::string& problem = problem_.empty() ? scene.session.error : problem_;
    ui.paragraph(foot,
                 printable(!problem.empty() ? problem
                           : saves_         ? path_.native()
                                            : path_.filename().native()),
                 ui.label().in(problem.empty() ? scene.theme.muted : scene.theme.error));
  }

 private:
  void save(Scene& scene) try {
    if (!saves_) {
      scene.session.use_source(text_);
    } else if (const FileStamp now = FileStamp::of(path_); std::exchange(stamp_, now) != now) {
      problem_ = scene.words("code.changed");
      return;
    } else {
      // A full disk cannot cost the file. Session sees it change.
      const fs::path file = fs::weakly_canonical(path_);
      replace_file(file, [&](File& edited) {
        edited.append(*text_);
        fs::permissions(edited.path(), fs::status(file).permissions());
      });
      if (scene.session.source()) {
        scene.session.use_source(std::nullopt);
      }
    }
    is_done = true;
  } catch (...) {
    problem_ = describe_failure(std::current_exception());
  }

  fs::path path_;
  FileStamp stamp_;
  bool saves_ = false;
  std::optional<std::string> text_;
  std::optional<std::string> as_opened_;
  std::string problem_;
};

class ConsentDialog final : public Dialog {
 public:
  ConsentDialog(const Scenario& setup, std::function<void(bool)> answer)
      : answer_(std::move(answer)) {
    add(setup);
  }

  std::string_view title() const override { return "consent.title"; }
  Point size() const override { return {900, 600}; }

  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    Rect foot = area.take_bottom(32, kGap);
    ui.paragraph(area.take_top(36, 6), scene.words("consent.about"),
                 ui.label().sized(14).in(scene.theme.warning));
    ui.fill(area, scene.theme.background, 6);
    scrolling_rows(ui, area.inset(10, 8), 18, std::ssize(lines_), first_,
                   [&](std::int64_t index, Rect row) { ui.text(row, lines_[index], ui.code()); });
    for (const bool agrees : {true, false}) {
      if (button(ui, foot.take_right(140, 8), scene.words(agrees ? "consent.yes" : "consent.no"),
                 agrees)) {
        answer_(agrees);
        is_done = true;
      }
    }
  }

 private:
  /// Each job once: its name, its properties, which hold any commands, and its file's text.
  void add(const Scenario& job) {
    const auto is_same = [&](const Scenario& other) {
      return other.settings.job == job.settings.job && other.job_source == job.job_source &&
             other.settings.properties == job.settings.properties;
    };
    if (!job.settings.job.empty() && std::ranges::none_of(shown_, is_same)) {
      shown_.push_back(job);
      add_job(job);
    }
    for (const Scenario& later : job.then) {
      add(later);
    }
  }

  void add_job(const Scenario& job) {
    add_lines("# " + job.settings.job);
    const auto add_setting = [&](const auto& setting) {
      add_lines(fmt::format("# {} = {}", setting.first, setting.second));
    };
    std::ranges::for_each(job.settings.properties, add_setting);
    std::ranges::for_each(job.compare, add_setting);
    try {
      if (is_python_job(job.settings.job)) {
        add_lines(job.job_source ? *job.job_source : read_text_file(job.settings.job));
      }
    } catch (...) {
      add_lines(describe_failure(std::current_exception()));
    }
  }

  /// Long lines are wrapped, so that no part of the code is out of sight.
  void add_lines(std::string_view text) {
    constexpr std::size_t kLetters = 100;
    for (const auto line : text | std::views::split('\n')) {
      std::string_view bare(line);
      bare.remove_suffix(bare.ends_with('\r') ? 1 : 0);
      const std::string shown = printable(bare);
      std::string_view rest = shown;
      do {
        const std::string_view row = rest;
        for (std::size_t letter = 0; letter < kLetters && !rest.empty(); ++letter) {
          letter += take_character(rest) > 0x7ff ? 1 : 0;  // these may be twice as wide
        }
        lines_.emplace_back(row.substr(0, row.size() - rest.size()));
      } while (!rest.empty());
    }
  }

  std::function<void(bool)> answer_;
  std::vector<Scenario> shown_;
  std::vector<std::string> lines_;
  std::int64_t first_ = 0;
};

}  // namespace

std::unique_ptr<Dialog> make_code_dialog(Session& session, bool may_save) {
  return std::make_unique<CodeDialog>(session, may_save);
}

std::unique_ptr<Dialog> make_consent_dialog(const Scenario& setup,
                                            std::function<void(bool agrees)> answer) {
  return std::make_unique<ConsentDialog>(setup, std::move(answer));
}

}  // namespace mrscope::gui
