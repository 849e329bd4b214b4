// A cluster's job over time: its progress as the console gives it, and a simulation's rates.
#include <ranges>

#include "core/base/numbers.hpp"
#include "core/lesson/cluster_facts.hpp"
#include "core/replay/rate_curve.hpp"
#include "gui/boards/board.hpp"

namespace mrscope::gui {
namespace {

/// Drawn up to the playhead. A reducer's three phases are a third each, as Hadoop counts them.
class ProgressBoard final : public Board {
 public:
  explicit ProgressBoard(BoardColumns all) : Board(std::move(all), Layout::kSideBySide) {
    constexpr std::int64_t kSimulatedSamples = 60;
    for (std::size_t column = 0; column < columns().size(); ++column) {
      const Replay& run = replay(column);
      if (!run.trace().has_nodes()) {
        throw Absent("the run has no nodes");
      }
      std::vector<Nanos> times(
          std::from_range,
          run.trace().all<event::Heartbeat>() | std::views::transform(&event::Heartbeat::time_ns));
      for (std::int64_t part = 0; !run.trace().has_records() && part < kSimulatedSamples; ++part) {
        times.push_back(run.trace().end().end_ns / kSimulatedSamples * part);
      }
      times.push_back(run.trace().end().end_ns);
      std::vector<Sample>& samples = samples_.emplace_back();
      for (const Nanos time : times) {
        samples.push_back({time,
                           run.heartbeat_at(time),
                           {job_progress(run, TaskKind::kMap, time),
                            job_progress(run, TaskKind::kReduce, time)}});
      }
      longest_ = std::max(longest_, samples.back().beat);
    }
  }

 private:
  struct Sample {
    Nanos time = 0;
    std::int64_t beat = 0;
    std::array<double, 2> progress{};  // of maps, and of reducers
  };

  std::span<const Sample> so_far(const Scene& scene, std::size_t column) const {
    const std::vector<Sample>& all = samples_[column];
    const Nanos now =
        std::max(replay(column).cluster_time(moment(scene, column)), all.front().time);
    return {all.begin(), std::ranges::upper_bound(all, now, {}, &Sample::time)};
  }

  std::string remark(const Scene& /*scene*/, std::size_t /*column*/) const override { return ""; }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    const std::span<const Sample> samples = so_far(scene, column);
    Rect console = area.take_top(30, 8);
    console.take_left(44);
    for (std::size_t kind = 0; kind < 2; ++kind) {
      console.take_left(ui.text(console,
                                fmt::format("{} {:.0f}%", name_of(static_cast<TaskKind>(kind)),
                                            100 * samples.back().progress[kind]),
                                ui.code().bold().sized(22).in(kind == 0 ? scene.theme.muted
                                                                        : scene.theme.accent)),
                        24);
    }
    const Rect axis = area.take_bottom(22).inset(0, 2);
    const Rect scale = area.take_left(38, 6);
    for (int third = 0; const std::string_view phase : {"copy", "sort", "reduce"}) {
      const Rect band{area.x, area.bottom() - (area.h * share(++third, 3)), area.w,
                      (area.h / 3) - 2};
      ui.fill(band, scene.theme.background, 3);
      ui.text(band.inset(10, 4).take_bottom(20), scene.words(fmt::format("board.phase_{}", phase)),
              ui.muted().sized(14).centered());
      ui.text({scale.x, band.y - 8, scale.w, 16}, fmt::format("{:.0f}%", 100 * share(third, 3)),
              ui.muted().right());
    }
    const auto place = [&](const Sample& sample, std::size_t kind) {
      return Point{area.x + (area.w * share(sample.beat, longest_)),
                   area.bottom() - (area.h * static_cast<float>(sample.progress[kind]))};
    };
    for (std::size_t kind = 0; kind < 2; ++kind) {
      const Color color = kind == 0 ? scene.theme.muted : scene.theme.accent;
      for (const auto& [from, to] : samples | std::views::pairwise) {
        ui.line(place(from, kind), place(to, kind), color, 3.5F);
      }
      ui.disc(place(samples.back(), kind), 6, color);
    }
    const std::int64_t now = samples.back().beat;
    const float x = std::clamp(place(samples.back(), 0).x - 60, area.x - 20, area.right() - 106);
    ui.text({x, axis.y, 120, axis.h},
            replay(column).trace().has_records() ? scene.words("nodes.heartbeat", {{"n", now}})
                                                 : format_duration(samples.back().time),
            ui.label().centered());
  }

  std::vector<std::vector<Sample>> samples_;
  std::int64_t longest_ = 1;
};

/// On one scale of time and one for each rate, for all runs.
class RatesBoard final : public Board {
 public:
  explicit RatesBoard(BoardColumns all) : Board(std::move(all), Layout::kSideBySide) {
    constexpr int kColumns = 130;
    for (std::size_t column = 0; column < columns().size(); ++column) {
      if (replay(column).trace().all<event::Rate>().empty()) {
        throw Absent("only a simulation records its rates");
      }
      longest_ = std::max(longest_, replay(column).trace().end().end_ns);
    }
    for (std::size_t column = 0; column < columns().size(); ++column) {
      std::vector<RateCurve>& curves = curves_.emplace_back();
      for (std::size_t rate = 0; rate < peaks_.size(); ++rate) {
        curves.emplace_back(replay(column).trace().all<event::Rate>(), kRateCurves[rate].second,
                            longest_, kColumns);
        peaks_[rate] = std::max(peaks_[rate], curves.back().peak);
      }
    }
  }

 private:
  std::string remark(const Scene& scene, std::size_t /*column*/) const override {
    return scene.words("origin.simulation");
  }

  void draw_column(Scene& scene, std::size_t column, Rect area) override {
    Canvas& ui = scene.ui;
    const Nanos end = replay(column).trace().end().end_ns;
    const float finish = area.x + (area.w * share(end, longest_));
    const Rect axis = area.take_bottom(26);
    ui.fill({finish - 1, area.y + 22, 2, area.h - 16}, scene.theme.text);
    ui.text(axis, "0", ui.muted());
    ui.text({finish - 200, axis.y + 4, 200, axis.h - 4},
            scene.words("board.done_after",
                        {{"n", fmt::to_string(std::llround(static_cast<double>(end) / 1e9))}}),
            ui.title().right());
    const float height = area.h / static_cast<float>(peaks_.size());
    for (std::size_t rate = 0; rate < peaks_.size(); ++rate) {
      const RateCurve& curve = curves_[column][rate];
      Rect plot = area.take_top(height - 4, 4);
      Rect label = plot.take_top(20, 2);
      label.take_left(
          ui.text(label, scene.words(fmt::format("nodes.rate_{}", kRateCurves[rate].first)),
                  ui.label().bold().sized(14)),
          kGap);
      ui.text(label, scene.words("nodes.peak", {{"rate", format_size(std::llround(curve.peak))}}),
              ui.muted());
      ui.fill({plot.x, plot.bottom(), plot.w, 1}, scene.theme.border);
      const float width = plot.w * share(1, curve.columns.size());
      for (const double bytes : curve.columns) {
        ui.fill(plot.take_left(width).take_bottom(plot.h * share(bytes, peaks_[rate])),
                scene.theme.accent);
      }
    }
  }

  std::vector<std::vector<RateCurve>> curves_;
  std::array<double, kRateCurves.size()> peaks_{};
  Nanos longest_ = 1;
};

}  // namespace

std::unique_ptr<View> make_progress_board(BoardColumns columns) {
  return std::make_unique<ProgressBoard>(std::move(columns));
}

std::unique_ptr<View> make_rates_board(BoardColumns columns) {
  return std::make_unique<RatesBoard>(std::move(columns));
}

}  // namespace mrscope::gui
