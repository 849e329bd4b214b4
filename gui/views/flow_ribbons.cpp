#include "gui/views/flow_ribbons.hpp"

namespace mrscope::gui {
namespace {

struct Ribbon {
  std::size_t map_row = 0;
  std::size_t reducer_row = 0;
  std::int64_t records = 0;
  std::int64_t fetched = 0;
  bool has_started = false;
  bool is_lit = false;
  float width = 0;
  RibbonEnds ends;
};

std::vector<Ribbon> measure(const Scene& scene, std::span<const FlowRow> maps,
                            std::span<const FlowRow> reducers, const Lineage* lit) {
  std::vector<Ribbon> ribbons(maps.size() * reducers.size());
  for (std::size_t to = 0; to < reducers.size(); ++to) {
    for (std::int64_t reducer = reducers[to].first; reducer < reducers[to].end; ++reducer) {
      const std::int64_t fetches = scene.done(TaskId::reduce(reducer), StepKind::kFetch);
      for (std::size_t from = 0; from < maps.size(); ++from) {
        Ribbon& ribbon = ribbons[(from * reducers.size()) + to];
        ribbon.map_row = from;
        ribbon.reducer_row = to;
        ribbon.records += scene.replay.traffic(reducer, maps[from].first, maps[from].end).records;
        ribbon.fetched +=
            scene.replay.traffic(reducer, maps[from].first, std::min(maps[from].end, fetches))
                .records;
        ribbon.has_started = ribbon.has_started || fetches > maps[from].first;
      }
    }
  }
  for (const Lineage::InTask& sender :
       lit != nullptr ? std::span(lit->maps) : std::span<const Lineage::InTask>()) {
    const std::int64_t map = sender.task.index;
    const std::int64_t reducer = sender.records.at(event::Place::kEmitted).front()->partition;
    const auto from =
        std::ranges::find_if(maps, [&](const FlowRow& row) { return row.holds(map); });
    const auto to =
        std::ranges::find_if(reducers, [&](const FlowRow& row) { return row.holds(reducer); });
    if (from != maps.end() && to != reducers.end()) {
      ribbons[((from - maps.begin()) * reducers.size()) + (to - reducers.begin())].is_lit = true;
    }
  }
  return ribbons;
}

/// Stacks the ribbons of each row around its middle, on one scale for all.
void stack(std::vector<Ribbon>& ribbons, Rect column, std::span<const FlowRow> maps,
           std::span<const FlowRow> reducers) {
  constexpr float kThickestRecord = 8;
  constexpr float kThickestRow = 110;
  std::vector<std::int64_t> leaving(maps.size());
  std::vector<std::int64_t> arriving(reducers.size());
  for (const Ribbon& ribbon : ribbons) {
    leaving[ribbon.map_row] += ribbon.records;
    arriving[ribbon.reducer_row] += ribbon.records;
  }
  const auto scale_for = [&](const FlowRow& row, std::span<const std::int64_t> loads) {
    return std::min(row.h * (row.is_open() ? 0.45F : 0.85F), kThickestRow) /
           static_cast<float>(std::max<std::int64_t>(std::ranges::max(loads), 1));
  };
  const float scale = std::min(
      {kThickestRecord, scale_for(maps.front(), leaving), scale_for(reducers.front(), arriving)});
  const auto gap_for = [](const FlowRow& row, std::size_t neighbours) {
    return row.is_open() ? std::min(12.0F, row.h * 0.3F / static_cast<float>(neighbours)) : 0;
  };
  const float gap_leaving = gap_for(maps.front(), reducers.size());
  const float gap_arriving = gap_for(reducers.front(), maps.size());
  const auto tops = [&](std::span<const FlowRow> rows, std::span<const std::int64_t> loads,
                        float gaps) {
    std::vector<float> top;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      top.push_back(rows[row].y +
                    ((rows[row].h - (static_cast<float>(loads[row]) * scale) - gaps) / 2));
    }
    return top;
  };
  std::vector<float> left =
      tops(maps, leaving, gap_leaving * static_cast<float>(reducers.size() - 1));
  std::vector<float> right =
      tops(reducers, arriving, gap_arriving * static_cast<float>(maps.size() - 1));
  for (Ribbon& ribbon : ribbons) {
    ribbon.width = static_cast<float>(ribbon.records) * scale;
    ribbon.ends = {{column.x, left[ribbon.map_row] + (ribbon.width / 2)},
                   {column.right(), right[ribbon.reducer_row] + (ribbon.width / 2)}};
    left[ribbon.map_row] += ribbon.width + gap_leaving;
    right[ribbon.reducer_row] += ribbon.width + gap_arriving;
  }
}

}  // namespace

std::optional<RibbonEnds> draw_ribbons(Scene& scene, Rect column, std::span<const FlowRow> maps,
                                       std::span<const FlowRow> reducers, const Lineage* lit) {
  if (maps.empty() || reducers.empty()) {
    return std::nullopt;
  }
  std::vector<Ribbon> ribbons =
      measure(scene, maps, reducers, scene.hides_partitions ? nullptr : lit);
  stack(ribbons, column, maps, reducers);
  const auto is_current = [&](const Ribbon& ribbon) {
    return !scene.moment.time && scene.step.kind == StepKind::kFetch &&
           maps[ribbon.map_row].holds(scene.step.index) &&
           reducers[ribbon.reducer_row].holds(scene.step.task.index);
  };
  const auto stands_out = [&](const Ribbon& ribbon) {
    return is_current(ribbon) || (ribbon.is_lit && ribbon.has_started);
  };
  std::ranges::stable_partition(ribbons, std::not_fn(stands_out));

  std::optional<RibbonEnds> current;
  for (const Ribbon& ribbon : ribbons) {
    const FlowRow& to = reducers[ribbon.reducer_row];
    const Color color = to.is_folded() ? scene.theme.accent : scene.theme.partition(to.first);
    const float waiting = ribbon.is_lit ? 0.3F : 0.07F;
    const float opacity = stands_out(ribbon)
                              ? 0.9F
                              : std::lerp(waiting, 0.34F, share(ribbon.fetched, ribbon.records));
    if (ribbon.records > 0) {
      // One too thin to draw is drawn fainter instead.
      const float thinness = stands_out(ribbon) ? 1 : std::clamp(ribbon.width, 0.25F, 1.0F);
      scene.ui.curve(ribbon.ends.first, ribbon.ends.second, color.faded(opacity * thinness),
                     std::max(ribbon.width, 1.0F));
    } else if (is_current(ribbon)) {
      scene.ui.curve(ribbon.ends.first, ribbon.ends.second, scene.theme.muted, 1);
    }
    current = is_current(ribbon) ? ribbon.ends : current;
  }
  return current;
}

}  // namespace mrscope::gui
