// Asking why: finding a key, and reading its whole way.
#include "core/base/numbers.hpp"
#include "core/replay/timing.hpp"
#include "gui/panels/dialogs.hpp"
#include "gui/views/chip.hpp"

namespace mrscope::gui {
namespace {

class SearchDialog final : public Dialog {
 public:
  std::string_view title() const override { return "search.title"; }
  Point size() const override { return {520, 400}; }

  void draw(Scene& scene, Rect area) override {
    Canvas& ui = scene.ui;
    const std::string before = text_;
    std::optional<std::string> chosen;
    if (ui.text_box("##key", area.take_top(34, 6), text_, ui.code().sized(15), is_new)) {
      chosen = text_;
    }
    if (text_ != before || run_ != scene.session.run()) {
      start_over(scene);
    }
    search_some(scene);
    ui.text(area.take_top(24),
            scene.words(text_.empty()         ? "search.heaviest"
                        : is_searching(scene) ? "search.running"
                                              : "search.matches"),
            ui.muted());
    scrolling_rows(ui, area, 28, std::ssize(matches_), first_, [&](std::int64_t index, Rect row) {
      const Match& match = matches_[index];
      const Pointer pointer = ui.pointer(row);
      if (pointer.hovered) {
        ui.fill(row, scene.theme.raised, 5);
      }
      row = row.inset(8, 0);
      ui.text(row.take_left(36), fmt::format("p{}", match.reducer),
              ui.code().sized(11.5F).in(scene.theme.partition(match.reducer)));
      row.take_right(ui.text(row, scene.words.count(match.values, "value"), ui.muted().right()),
                     kGap);
      ui.text(row, visible_key(match.key), ui.code().sized(14));
      chosen = pointer.clicked ? match.key : chosen;
    });
    if (chosen) {
      scene.session.select_key(chosen);
      is_done = true;
    }
    needs_frames = is_searching(scene);
  }

 private:
  static constexpr std::size_t kMostMatches = 50;

  struct Match {
    std::string key;
    std::int64_t reducer = 0;
    std::int64_t values = 0;
  };

  bool is_searching(const Scene& scene) const {
    return !text_.empty() && reducer_ < scene.replay.job().reducers &&
           matches_.size() < kMostMatches;
  }

  void start_over(const Scene& scene) {
    run_ = scene.session.run();
    matches_.clear();
    reducer_ = call_ = first_ = 0;
    for (const event::HeavyKey* key :
         heaviest_keys(scene.replay, text_.empty() ? kMostMatches : 0)) {
      matches_.emplace_back(std::string(key->key), key->task.index, key->values);
    }
  }

  /// Millions of calls are searched a frame's worth at a time.
  void search_some(const Scene& scene) {
    constexpr int kCallsEachFrame = 20'000;
    for (int budget = kCallsEachFrame; budget > 0 && is_searching(scene); --budget) {
      if (call_ == scene.trace.call_count(reducer_)) {
        ++reducer_;
        call_ = 0;
      } else if (const event::ReduceCall& call = scene.trace.call(reducer_, call_++);
                 call.key.starts_with(text_)) {
        matches_.insert(call.key == text_ ? matches_.begin() : matches_.end(),
                        {std::string(call.key), reducer_, call.values});
      }
    }
  }

  std::shared_ptr<const Run> run_;
  std::string text_;
  std::vector<Match> matches_;
  std::int64_t reducer_ = 0;
  std::int64_t call_ = 0;
  std::int64_t first_ = 0;
};

class LineageDialog final : public Dialog {
 public:
  std::string_view title() const override { return "lineage.title"; }
  Point size() const override { return {1020, 620}; }

  void draw(Scene& scene, Rect area) override {
    constexpr std::int64_t kMostSources = 12;
    if (const Lineage* const lineage = scene.session.lineage();
        lineage != nullptr && lines_.empty()) {
      describe(scene.replay, *lineage, scene.words, kMostSources, [&](std::string_view line) {
        std::ranges::replace(lines_.emplace_back(line), '\t', ' ');
      });
    }
    scrolling_rows(scene.ui, area, 21, std::ssize(lines_), first_,
                   [&](std::int64_t index, Rect row) {
                     const std::string& line = lines_[index];
                     scene.ui.text(row, line,
                                   line.starts_with("  ")
                                       ? scene.ui.code()
                                       : scene.ui.label().bold().sized(14).in(scene.theme.accent));
                   });
  }

 private:
  std::vector<std::string> lines_;
  std::int64_t first_ = 0;
};

}  // namespace

std::unique_ptr<Dialog> make_search_dialog() { return std::make_unique<SearchDialog>(); }

std::unique_ptr<Dialog> make_lineage_dialog() { return std::make_unique<LineageDialog>(); }

}  // namespace mrscope::gui
