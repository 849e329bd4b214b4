#include <numbers>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/shuffle/spill_meter.hpp"
#include "gui/views/task_panels.hpp"

namespace mrscope::gui {
namespace {

/// What the buffer holds.
struct Filling {
  Records records;  // if the trace has them
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

Filling filling_of(const Scene& scene, TaskId map) {
  // A spill's records stay in sight for the step that writes them.
  const std::int64_t spill =
      scene.done(map, StepKind::kSpill) - (scene.is(StepKind::kSpill, map) ? 1 : 0);
  const auto spills = scene.trace.of<event::Spill>(map);
  const TaskRecords* const records = scene.replay.records(map);
  if (records == nullptr) {
    const bool is_filled = spill < std::ssize(spills) && scene.done(map, StepKind::kFill) > spill;
    return is_filled ? Filling{{}, spills[spill].records_in, spills[spill].buffer_used} : Filling();
  }
  const Records emitted =
      records->at(event::Place::kEmitted).first(scene.done(map, StepKind::kEmit));
  const Records held = std::ranges::equal_range(emitted, spill, {}, &event::Record::spill);
  const std::int64_t first = held.data() - emitted.data();
  const std::int64_t alignment = spill < std::ssize(spills) && !held.empty()
                                     ? spills[spill].buffer_start % SpillMeter::kBookkeeping
                                     : 0;
  return {held, std::ssize(held),
          scene.replay.emitted_bytes(map.index, first + std::ssize(held)) -
              scene.replay.emitted_bytes(map.index, first) +
              (SpillMeter::kBookkeeping * std::ssize(held)) + alignment};
}

struct Ring {
  Point at(float turns, float distance) const {
    const float angle = turns * 2 * std::numbers::pi_v<float>;
    return {center.x + (distance * std::sin(angle)), center.y - (distance * std::cos(angle))};
  }

  Point center;
  float radius = 0;
  float width = 0;
};

void draw_records(Scene& scene, const Ring& ring, const Filling& filling, float growth) {
  const auto turns = [&](std::int64_t bytes) {
    return share(bytes, scene.replay.job().buffer_bytes);
  };
  const auto size_of = [](const event::Record* record) {
    return record->bytes + SpillMeter::kBookkeeping;
  };
  std::int64_t start = filling.bytes;
  for (const event::Record* record : filling.records) {
    start -= size_of(record);
  }
  for (const event::Record* record : filling.records) {
    const float from = turns(start);
    const float length = std::min(turns(size_of(record)), 1 - from) *
                         (record == filling.records.back() ? growth : 1);
    start += size_of(record);
    scene.ui.arc(ring.center, ring.radius, from, from + length - std::min(0.005F, length / 5),
                 scene.theme.partition(record->partition), ring.width);
    const Point middle = ring.at(from + (length / 2), ring.radius);
    const Rect label = Rect{middle.x, middle.y}.centered(ring.width + 4, 20);
    if (length > 0.045F) {
      scene.ui.text(label, visible_key(record->key),
                    scene.ui.code().sized(12).bold().in(scene.theme.on_colour).centered());
      select_on_click(scene, label, record->group_key());
    }
  }
}

std::string colour_key(const Scene& scene) {
  const event::Job& job = scene.replay.job();
  if (job.partitioning == event::Partitioning::kRange) {
    return scene.words("inside.colour_range");
  }
  return scene.words("inside.colour", {{"number", job.partitioning == event::Partitioning::kHash
                                                      ? "hash(key)"
                                                      : printable(job.partition_label)},
                                       {"reducers", job.reducers}});
}

}  // namespace

void draw_sort_ring(Scene& scene, TaskId map, Rect area) {
  constexpr std::size_t kMostArcs = 200;
  Canvas& ui = scene.ui;
  const event::Job& job = scene.replay.job();
  area = panel(ui, area, scene.words("inside.buffer"),
               job.reducers > 0 ? format_size(job.buffer_bytes) : "");
  if (job.reducers == 0) {
    ui.paragraph(area, scene.words("partition.none"), ui.label().in(scene.theme.muted));
    return;
  }
  const Filling filling = filling_of(scene, map);
  const float full = std::min(1.0F, share(filling.bytes, job.buffer_bytes));
  const bool shows_records =
      !filling.records.empty() && filling.records.size() <= kMostArcs && full > 0.01F;
  const Rect foot = area.take_bottom(20);
  if (shows_records || (filling.count > 0 && full <= 0.01F)) {
    ui.text(foot, shows_records ? colour_key(scene) : scene.words("inside.roomy"),
            ui.muted().centered());
  }
  const float outer = (std::min(area.w - 60, area.h) / 2) - 14;
  const Ring ring{area.center(), outer * 0.85F, outer * 0.3F};
  ui.arc(ring.center, ring.radius, 0, 1, scene.theme.raised, ring.width);

  const bool grows = scene.is(StepKind::kEmit, map) || scene.is(StepKind::kFill, map);
  const float growth = grows ? eased(scene.motion) : 1;
  if (shows_records) {
    draw_records(scene, ring, filling, growth);
  } else if (filling.count > 0) {
    ui.arc(ring.center, ring.radius, 0,
           std::max(0.004F, full * (filling.records.empty() ? growth : 1)), scene.theme.accent,
           ring.width);
  }

  const float limit = share(job.spill_bytes, job.buffer_bytes);
  ui.line(ring.at(limit, ring.radius - (ring.width * 0.7F)),
          ring.at(limit, ring.radius + (ring.width * 0.7F)), scene.theme.text, 3);
  const Point mark = ring.at(limit, outer + 22);
  ui.text(Rect{mark.x, mark.y}.centered(50, 16), fmt::format("{:.0f}%", 100 * limit),
          ui.muted().in(scene.theme.text).centered());
  Rect middle =
      Rect{ring.center.x, ring.center.y}.centered(2 * (ring.radius - (ring.width / 2)), 44);
  ui.text(middle.take_top(24), scene.words.count(filling.count, "record"),
          ui.title().sized(filling.count < 100'000 ? 16.5F : 13.5F).centered());
  ui.text(middle,
          scene.words(scene.is(StepKind::kSpill, map) ? "inside.spilling" : "inside.used",
                      {{"size", format_size(filling.bytes)}}),
          ui.muted().centered());
}

}  // namespace mrscope::gui
