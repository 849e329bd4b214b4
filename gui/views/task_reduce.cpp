#include <ranges>

#include "core/base/numbers.hpp"
#include "core/replay/phrases.hpp"
#include "gui/views/flow_records.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

using event::Place;

/// A block for each map, or for each few where there are many.
void draw_fetches(Scene& scene, TaskId reducer, Rect area) {
  Canvas& ui = scene.ui;
  const auto fetches = scene.trace.of<event::Fetch>(reducer);
  const std::int64_t done = scene.done(reducer, StepKind::kFetch);
  const Color color = scene.theme.partition(reducer.index);
  const Traffic so_far = scene.replay.traffic(reducer.index, 0, done);
  ui.text(
      area.take_bottom(18, 4),
      scene.words("inside.fetched", {{"done", done},
                                     {"fetches", scene.words.count(std::ssize(fetches), "fetch")},
                                     {"records", scene.words.count(so_far.records, "record")},
                                     {"size", format_size(so_far.bytes)}}),
      ui.muted());
  area.take_top(4);
  const std::int64_t in_block =
      1 + (std::ssize(fetches) / std::max<std::int64_t>(1, static_cast<std::int64_t>(area.w / 4)));
  const float pitch = std::min(210.0F, area.w * share(in_block, fetches.size()));
  for (std::int64_t map = 0; map < std::ssize(fetches); map += in_block) {
    const event::Fetch& fetch = fetches[map];
    const Rect block = area.take_left(pitch - std::min(6.0F, pitch / 4), std::min(6.0F, pitch / 4));
    const bool is_moving = scene.is(StepKind::kFetch, reducer) && map == scene.step.index;
    const float rounding = pitch > 20 ? 5 : 0;
    ui.fill(block, scene.theme.raised, rounding);
    if (map < done) {
      ui.fill({block.x, block.y, block.w * (is_moving ? eased(scene.motion) : 1), block.h},
              pitch > 70 ? scene.theme.soft(color) : color, rounding);
    }
    if (is_moving) {
      ui.outline(block, color, rounding, 1.5F);
    }
    const std::string name = task_name(TaskId::map(fetch.map), scene.words);
    const std::string records = scene.words.count(fetch.records, "record");
    const std::string where =
        scene.words(fetch.to_disk ? "inside.to_disk" : "inside.to_memory",
                    {{"records", records}, {"size", format_size(fetch.bytes)}});
    if (pitch > 70) {
      Rect inside = block.inset(8, 4);
      ui.text(inside.take_top(inside.h / 2), name, ui.label().bold());
      ui.text(inside,
              map >= done   ? ""
              : pitch > 190 ? where
                            : records,
              ui.muted().in(scene.theme.text));
    }
    if (ui.pointer(block).hovered) {
      ui.tooltip(fmt::format("{}: {}", name, where));
    }
  }
}

void draw_calls(Scene& scene, TaskId reducer, Rect area) {
  Canvas& ui = scene.ui;
  const std::int64_t calls = scene.trace.call_count(reducer.index);
  const std::int64_t done = scene.done(reducer, StepKind::kCall);
  area = panel(ui, area, scene.words("inside.calls"),
               scene.words("inside.calls_done", {{"done", done}, {"calls", calls}}));
  if (done == 0) {
    ui.paragraph(area,
                 scene.words(calls > 0                            ? "inside.no_calls_yet"
                             : scene.replay.job().opaque_reducers ? "inside.no_script_input"
                                                                  : "inside.no_calls"),
                 ui.label().in(scene.theme.muted));
    return;
  }
  // Single values are worth a second run of the job only while its first calls are in sight.
  const event::Record* const sought = sought_record(scene, reducer, Place::kReduceInput);
  const Page page =
      turn_page(scene, area, {done, calls, sought != nullptr ? sought->at : done - 1});
  const TaskRecords* const records = scene.session.records(reducer, page.first == 0);
  for (std::int64_t index = page.first; index < page.end; ++index) {
    const event::ReduceCall& call = scene.trace.call(reducer.index, index);
    const bool is_current = scene.is(StepKind::kCall, reducer) && index == scene.step.index;
    Rect row = page.slot(index);
    ui.text(row.take_right(54, 4), format_duration(call.duration()),
            ui.muted().sized(11.5F).right());
    ui.text(row.take_right(row.w * 0.3F, 6),
            is_current && scene.motion < 1 ? "" : "→ " + call_result(scene, call, records),
            is_current ? ui.code().bold() : ui.code());
    row.x -= is_current ? 60 * (1 - eased(scene.motion)) : 0;
    draw_chip(scene, row, Chip::of(call, records), is_current ? eased(scene.motion) : 1);
  }
}

}  // namespace

void ReducePanels::draw(Scene& scene, TaskId reducer, Rect top, Rect left, Rect middle) {
  const TaskRecords* const records = scene.replay.records(reducer);
  if (run_ != scene.session.run() || task_ != reducer) {
    run_ = scene.session.run();
    task_ = reducer;
    call_of_group_.clear();
    for (const event::Record* record :
         records != nullptr ? records->at(Place::kReduceInput) : Records()) {
      call_of_group_.emplace(record->group_key(), record->at);
    }
  }
  draw_fetches(scene, reducer, top);
  draw_merge(scene, reducer, left);
  draw_calls(scene, reducer, middle);
}

// Each fetched segment is sorted, and its cursor stands on the first record that no call has had.
void ReducePanels::draw_merge(Scene& scene, TaskId reducer, Rect area) {
  Canvas& ui = scene.ui;
  const auto fetches =
      scene.trace.of<event::Fetch>(reducer).first(scene.done(reducer, StepKind::kFetch));
  const auto passes =
      scene.trace.of<event::MergePass>(reducer).first(scene.done(reducer, StepKind::kMerge));
  area = panel(ui, area, scene.words("inside.merge"),
               scene.replay.job().detailed ? scene.words("inside.cursors") : "");
  for (const event::MergePass& pass :
       passes.last(std::min<std::size_t>(passes.size(), 3)) | std::views::reverse) {
    ui.text(area.take_bottom(19), describe_pass(scene, pass),
            ui.muted().in(scene.is(StepKind::kMerge, reducer) && &pass == &passes.back()
                              ? scene.theme.accent
                              : scene.theme.muted));
  }
  const std::int64_t next_call =
      scene.done(reducer, StepKind::kCall) - (scene.is(StepKind::kCall, reducer) ? 1 : 0);
  const float height = std::clamp(area.h * share(1, fetches.size()), 30.0F, 40.0F) - 0.01F;
  scrolling_rows(
      ui, area, height, std::ssize(fetches), first_segment_, [&](std::int64_t index, Rect row) {
        const event::Fetch& fetch = fetches[index];
        const TaskRecords* const from = scene.replay.records(TaskId::map(fetch.map));
        row = row.take_top(height * 0.72F);
        ui.text(row.take_left(58), task_name(TaskId::map(fetch.map), scene.words), ui.muted());
        if (from == nullptr || fetch.records == 0) {
          ui.text(row,
                  fmt::format("{}, {}", scene.words.count(fetch.records, "record"),
                              format_size(fetch.bytes)),
                  fetch.records == 0 ? ui.muted() : ui.label());
          return;
        }
        const Records segment = from->map_output(reducer.index);
        const std::int64_t cursor =
            std::ranges::partition_point(
                segment,
                [&](const event::Record* record) {
                  const auto call = call_of_group_.find(record->group_key());
                  return call != call_of_group_.end() && call->second < next_call;
                }) -
            segment.begin();
        const float width =
            std::min(std::max(chip_width_for(segment) * height / 30, 72.0F), row.w / 2);
        const auto room =
            std::max<std::int64_t>(1, static_cast<std::int64_t>((row.w - 30) / (width + 6)));
        const std::int64_t first = std::clamp<std::int64_t>(
            cursor - 1, 0, std::max<std::int64_t>(std::ssize(segment) - room, 0));
        const std::int64_t end = std::min(first + room, std::ssize(segment));
        for (std::int64_t at = first; at < end; ++at) {
          const Rect chip = row.take_left(width, 6);
          draw_chip(scene, chip, Chip::of(*segment[at], at >= cursor));
          if (at == cursor) {
            const Point tip{chip.x + 10, chip.bottom() - 1};
            ui.triangle(tip, {tip.x + 6, tip.y + 7}, {tip.x - 6, tip.y + 7}, scene.theme.text);
          }
        }
        ui.text(row, end < std::ssize(segment) ? "+" + format_count(std::ssize(segment) - end) : "",
                ui.muted());
      });
}

}  // namespace mrscope::gui
