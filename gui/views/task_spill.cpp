#include "core/base/numbers.hpp"
#include "gui/views/flow_records.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

using event::Place;

constexpr float kRow = 24;
constexpr std::size_t kMostRows = 40;

std::vector<Chip> chips_of(Records records) {
  std::vector<Chip> chips;
  for (const event::Record* record : records.first(std::min(records.size(), kMostRows))) {
    chips.push_back(Chip::of(*record));
  }
  return chips;
}

/// The emitted records in the order of the spill's keys, which is how the combiner met them.
std::vector<Chip> sort_like(Records emitted, Records spilled) {
  std::unordered_map<std::string_view, std::vector<const event::Record*>> by_key;
  spilled = spilled.first(std::min(spilled.size(), kMostRows));
  for (const event::Record* record : spilled) {
    by_key[record->key];
  }
  for (const event::Record* record : emitted) {
    if (const auto same = by_key.find(record->key);
        same != by_key.end() && same->second.size() < kMostRows) {
      same->second.push_back(record);
    }
  }
  std::vector<const event::Record*> sorted;
  for (const event::Record* record : spilled) {
    sorted.append_range(std::exchange(by_key[record->key], {}));
  }
  return chips_of(sorted);
}

/// What is in the buffer, where the spill's first column will have it.
void draw_waiting(Scene& scene, Records waiting, Rect area) {
  Rect column = area.take_left(area.w * 0.26F, area.w * 0.11F);
  Rect head = column.take_top(16, 3);
  head.take_left(scene.ui.text(head, scene.words("inside.as_emitted"), scene.ui.muted()), 4);
  const auto rows = static_cast<std::size_t>(std::max(0.0F, column.h / kRow));
  if (waiting.size() > rows) {
    scene.ui.text(head, "+" + format_count(std::ssize(waiting.subspan(rows))),
                  scene.ui.muted().right());
  }
  for (const event::Record* record : waiting.last(std::min(waiting.size(), rows))) {
    const bool is_new = record == waiting.back() && scene.is(StepKind::kEmit, record->task);
    draw_chip(scene, column.take_top(kRow - 4, 4), Chip::of(*record),
              is_new ? eased(scene.motion) : 1);
  }
  area.take_top(20);
  scene.ui.paragraph(area, scene.words("inside.no_spill_why"),
                     scene.ui.label().in(scene.theme.muted));
}

void draw_chip_row(Scene& scene, Rect row, Records records, std::int64_t total,
                   std::int64_t bytes) {
  const float width = std::min(chip_width_for(records), row.w / 2);
  const auto room = static_cast<std::int64_t>((row.w + 4) / (width + 4));
  const std::int64_t shown = std::min(std::ssize(records), total > room ? room - 1 : room);
  for (const event::Record* record : records.first(std::max<std::int64_t>(shown, 0))) {
    draw_chip(scene, row.take_left(width, 4), Chip::of(*record));
  }
  if (shown <= 0 && total > 0) {
    scene.ui.text(row,
                  fmt::format("{}, {}", scene.words.count(total, "record"), format_size(bytes)),
                  scene.ui.label());
  } else if (total > shown) {
    scene.ui.text(row, "+" + format_count(total - shown), scene.ui.muted());
  }
}

void draw_disk(Scene& scene, TaskId map, const TaskRecords* records, Rect area) {
  Canvas& ui = scene.ui;
  const auto spills = scene.trace.of<event::Spill>(map).first(scene.done(map, StepKind::kSpill));
  const auto passes =
      scene.trace.of<event::MergePass>(map).first(scene.done(map, StepKind::kMerge));
  Rect head = area.take_top(26);
  head.take_left(ui.text(head, scene.words("inside.disk"), ui.title().sized(14.5F)), kGap);
  const bool is_between = !passes.empty() && passes.back().reason != event::MergeReason::kMapOutput;
  ui.text(head,
          is_between ? describe_pass(scene, passes.back())
                     : scene.words.count(std::ssize(spills), "spill"),
          ui.muted().in(is_between ? scene.theme.accent : scene.theme.muted).right());

  const bool merges = scene.replay.story().count(map, StepKind::kMerge) > 0;
  const auto room = static_cast<std::size_t>(area.h / kRow) - (merges ? 1 : 0);
  const auto labelled = [&](const std::string& label, bool is_read) {
    Rect row = area.take_top(kRow - 4, 4);
    ui.text(row.take_left(58), label,
            ui.muted().in(is_read ? scene.theme.accent : scene.theme.muted));
    return row;
  };
  for (const event::Spill& spill : spills.last(std::min(spills.size(), room))) {
    const bool is_read =
        scene.is(StepKind::kMerge, map) && std::ranges::contains(passes.back().inputs, spill.spill);
    const Rect row = labelled(scene.words("inside.spill", {{"n", spill.spill}}), is_read);
    const bool is_being_written =
        scene.is(StepKind::kSpill, map) && &spill == &spills.back() && scene.motion < 1;
    if (!is_being_written) {
      draw_chip_row(scene, row,
                    records != nullptr ? records->at(Place::kSpilled, spill.spill) : Records(),
                    spill.records, spill.bytes);
    }
  }
  if (merges && !spills.empty()) {
    const Rect row = labelled(scene.words("inside.merged"), false);
    std::int64_t total = 0;
    std::int64_t bytes = 0;
    for (const event::MergePass& pass : passes) {
      total += pass.reason == event::MergeReason::kMapOutput ? pass.records : 0;
      bytes += pass.reason == event::MergeReason::kMapOutput ? pass.bytes : 0;
    }
    const Records merged = records != nullptr ? records->at(Place::kMerged) : Records();
    if (total == 0) {
      ui.outline(row, scene.theme.border, 5);
    }
    draw_chip_row(scene, row,
                  {merged.begin(),
                   std::ranges::lower_bound(merged, partitions_merged(scene, map, scene.moment), {},
                                            &event::Record::partition)},
                  total, bytes);
  }
}

}  // namespace

void SpillPanel::draw(Scene& scene, TaskId map, Rect area) {
  Canvas& ui = scene.ui;
  const TaskRecords* const records = scene.session.records(map, true);
  const std::int64_t spills = scene.done(map, StepKind::kSpill);
  const float disk = 26 + (kRow * (area.h > 430 ? 6 : 4));
  if (scene.replay.job().reducers == 0) {
    ui.paragraph(panel(ui, area, scene.words("inside.no_spill")), scene.words("partition.none"),
                 ui.label().in(scene.theme.muted));
    return;
  }
  const Records waiting =
      records == nullptr
          ? Records()
          : Records(std::ranges::equal_range(emitted_by(scene, map, *records, scene.moment), spills,
                                             {}, &event::Record::spill));
  if (spills == 0 || (!waiting.empty() && !scene.is(StepKind::kSpill, map))) {
    area = panel(ui, area, scene.words("inside.waiting", {{"n", spills}}));
    draw_disk(scene, map, records, area.take_bottom(disk, 4));
    draw_waiting(scene, waiting, area);
    return;
  }
  const event::Spill& spill = scene.trace.of<event::Spill>(map)[spills - 1];
  area = panel(ui, area, scene.words("inside.spill_title", {{"n", spill.spill}}),
               scene.words("inside.spill_size", {{"in", spill.records_in},
                                                 {"out", spill.records},
                                                 {"time", format_duration(spill.duration())}}));
  draw_disk(scene, map, records, area.take_bottom(disk, 4));
  if (records != nullptr) {
    draw_columns(scene, *records, spill, scene.is(StepKind::kSpill, map) ? scene.motion : 1, area);
  } else {
    ui.paragraph(area,
                 scene.session.detail_problem().empty() ? scene.words("inside.working")
                                                        : scene.session.detail_problem(),
                 ui.label().in(scene.theme.muted));
  }
}

void SpillPanel::draw_columns(Scene& scene, const TaskRecords& records, const event::Spill& spill,
                              float motion, Rect area) {
  const Records emitted = records.emitted_for(spill.spill);
  const Records spilled = records.at(Place::kSpilled, spill.spill);
  const bool is_whole = scene.replay.job().detailed || scene.session.lineage() != nullptr;
  const event::Record* const first = emitted.empty() ? nullptr : emitted.front();
  // Of a large run, the records come and go with the selected key.
  const auto key = scene.session.lineage() != nullptr ? scene.session.key() : std::nullopt;
  if (std::exchange(sorted_key_, key) != key || run_ != scene.session.run() ||
      sorted_for_ != first) {
    run_ = scene.session.run();
    sorted_for_ = first;
    sorted_ = spill.combined && is_whole ? sort_like(emitted, spilled) : std::vector<Chip>();
  }
  // Of a large spill only the first records are known, which do not tell what the combiner was
  // given.
  std::vector<std::pair<std::string_view, std::vector<Chip>>> columns{
      {"inside.as_emitted", chips_of(emitted)}};
  if (spill.combined && is_whole) {
    columns.emplace_back("inside.sorted", sorted_);
  }
  columns.emplace_back(spill.combined ? "inside.combined" : "inside.sorted", chips_of(spilled));

  const Rect heads = area.take_top(19);
  const auto rows = static_cast<std::size_t>(std::max(0.0F, area.h / kRow));
  const auto count = static_cast<float>(columns.size());
  const float gap = area.w * 0.11F;
  const float width = (area.w - (gap * (count - 1))) / count;
  const auto slot = [&](std::size_t column, std::size_t row) {
    return Rect{area.x + (static_cast<float>(column) * (width + gap)),
                area.y + (static_cast<float>(row) * kRow), width, kRow - 4};
  };
  for (std::size_t column = 0; column < columns.size(); ++column) {
    auto& [name, chips] = columns[column];
    const std::int64_t total = column + 1 == columns.size() ? spill.records : spill.records_in;
    chips.resize(std::min(chips.size(), rows));
    scene.ui.text(
        {slot(column, 0).x, heads.y, width + gap, 16},
        scene.words(name) +
            (total > std::ssize(chips) ? scene.words("inside.first_of", {{"n", total}}) : ""),
        scene.ui.muted());
    const auto stage = static_cast<float>(column);
    const float t = column == 0 ? 1 : eased(motion, (stage - 1) / (count - 1), stage / (count - 1));
    const std::span<const Chip> sources =
        column == 0 ? std::span<const Chip>() : columns[column - 1].second;
    const std::vector<std::ptrdiff_t> partners = pair_up(sources, chips);
    for (std::size_t row = 0; row < partners.size() && t > 0; ++row) {
      if (partners[row] >= 0) {
        const Rect from = slot(column - 1, row);
        const Rect to = slot(column, partners[row]);
        scene.ui.curve(from.right_middle(), to.left_middle(),
                       scene.theme.partition(sources[row].destination).faded(0.8F * t), 1.6F);
        if (t < 1) {
          draw_chip(scene, between(from, to, t), sources[row]);
        }
      }
    }
    for (std::size_t row = 0; row < chips.size() && t >= 1; ++row) {
      draw_chip(scene, slot(column, row), chips[row]);
    }
  }
}

}  // namespace mrscope::gui
