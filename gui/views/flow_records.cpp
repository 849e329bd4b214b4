#include "gui/views/flow_records.hpp"

#include <ranges>

namespace mrscope::gui {
namespace {

using event::Place;

/// Those of `records` whose `at` is below `end`.
Records before(Records records, std::int64_t end) {
  return {records.begin(), std::ranges::lower_bound(records, end, {}, &event::Record::at)};
}

/// Where the sought record is among `records`, which lie in trace order, or else `otherwise`.
std::int64_t cursor_in(Records records, const event::Record* sought, std::int64_t otherwise) {
  const auto found = std::ranges::lower_bound(records, sought);
  return found != records.end() && *found == sought ? found - records.begin() : otherwise;
}

/// Where the selected key first stands among what a reducer has fetched, if it does.
std::optional<std::int64_t> sought_in_fetched(const Scene& scene, TaskId reducer,
                                              std::int64_t fetches) {
  const event::Record* const sought = sought_record(scene, reducer, Place::kReduceInput);
  if (sought == nullptr) {
    return std::nullopt;
  }
  for (const Lineage::InTask& map : scene.session.lineage()->maps) {
    const Records segment = scene.replay.records(map.task)->map_output(reducer.index);
    const auto found = std::ranges::find(segment, sought->group_key(), &event::Record::group_key);
    if (map.task.index < fetches && found != segment.end()) {
      return scene.replay.traffic(reducer.index, 0, map.task.index).records +
             (found - segment.begin());
    }
  }
  return std::nullopt;
}

PlacedChips place_fetched(Scene& scene, TaskId reducer, std::int64_t fetches, Rect body) {
  const Replay& replay = scene.replay;
  if (!replay.job().detailed) {
    return {};
  }
  const auto records_before = [&](std::int64_t map) {
    return replay.traffic(reducer.index, 0, map).records;
  };
  const Page page =
      turn_page(scene, body,
                {records_before(fetches), records_before(INT64_MAX),
                 sought_in_fetched(scene, reducer, fetches)
                     .value_or(records_before(std::max<std::int64_t>(fetches - 1, 0))),
                 chip_width_for(replay.records(reducer)->at(Place::kReduceInput))});
  PlacedChips placed;
  for (std::int64_t index = page.first; index < page.end; ++index) {
    const std::int64_t map = *std::ranges::partition_point(
        std::views::iota(std::int64_t{0}, fetches),
        [&](std::int64_t each) { return records_before(each + 1) <= index; });
    const Records segment = replay.records(TaskId::map(map))->map_output(reducer.index);
    if (const std::int64_t within = index - records_before(map);
        within >= 0 && within < std::ssize(segment)) {
      placed.add(Chip::of(*segment[within]), page.slot(index), map);
    }
  }
  return placed;
}

}  // namespace

const event::Record* sought_record(const Scene& scene, TaskId task, Place place) {
  const Lineage* const lineage = scene.session.lineage();
  const Lineage::InTask* const seen = lineage != nullptr ? lineage->in(task) : nullptr;
  if (seen == nullptr || seen->records.at(place).empty() ||
      (scene.is_running(task) && !scene.replay.has_finished(task, scene.moment) &&
       scene.session.playhead.is_moving())) {
    return nullptr;
  }
  return seen->records.at(place).front();
}

Records emitted_by(const Scene& scene, TaskId map, const TaskRecords& records,
                   const Moment& moment) {
  const Records all = records.at(Place::kEmitted);
  if (scene.replay.job().detailed) {
    return all.first(scene.replay.done(map, StepKind::kEmit, moment));
  }
  return {all.begin(),
          std::ranges::lower_bound(all, scene.replay.done(map, StepKind::kFill, moment), {},
                                   &event::Record::spill)};
}

std::int64_t partitions_merged(const Scene& scene, TaskId map, const Moment& moment) {
  const std::int64_t passes = scene.replay.done(map, StepKind::kMerge, moment);
  if (passes == 0) {
    return 0;
  }
  const event::MergePass& last = scene.trace.of<event::MergePass>(map)[passes - 1];
  return last.partition + (last.reason == event::MergeReason::kMapOutput ? 1 : 0);
}

PlacedChips place_emitted(Scene& scene, TaskId map, const Moment& moment, Rect body) {
  const TaskRecords* const records = scene.session.records(map, true);
  if (records == nullptr) {
    return {};
  }
  const Records all = records->at(Place::kEmitted);
  const Records emitted = emitted_by(scene, map, *records, moment);
  const std::int64_t newest = scene.replay.job().detailed ? std::ssize(emitted) - 1 : 0;
  // A low card has two columns however few its records, so that it looks like its neighbours.
  const auto rows = static_cast<std::int64_t>(body.h / kLowestPitch);
  const std::int64_t room = body.h < 200 && std::ssize(all) <= rows ? 2 * rows : std::ssize(all);
  const Page page =
      turn_page(scene, body,
                {std::ssize(emitted), room,
                 cursor_in(emitted, sought_record(scene, map, Place::kEmitted), newest),
                 chip_width_for(all), false});
  PlacedChips placed;
  for (std::int64_t index = page.first; index < page.end; ++index) {
    placed.add(Chip::of(*emitted[index], false), page.slot(index), index);
  }
  return placed;
}

PlacedChips place_sorted(Scene& scene, TaskId map, const Moment& moment, Rect body) {
  const TaskRecords* const records = scene.session.records(map, true);
  if (records == nullptr) {
    return {};
  }
  const std::int64_t spills = scene.replay.done(map, StepKind::kSpill, moment);
  const std::int64_t merged_partitions = partitions_merged(scene, map, moment);
  Records listed = before(records->at(Place::kSpilled), spills);
  std::int64_t cursor = std::ssize(before(listed, spills - 1));
  std::vector<const event::Record*> partly_merged;
  if (merged_partitions > 0 && merged_partitions == scene.replay.job().reducers) {
    listed = records->at(Place::kMerged);
    cursor = 0;
  } else if (merged_partitions > 0) {
    const Records merged = records->at(Place::kMerged);
    partly_merged.assign(merged.begin(), std::ranges::lower_bound(merged, merged_partitions, {},
                                                                  &event::Record::partition));
    cursor =
        std::ranges::lower_bound(merged, merged_partitions - 1, {}, &event::Record::partition) -
        merged.begin();
    for (std::int64_t spill = 0; spill < spills; ++spill) {
      const Records of_spill = records->at(Place::kSpilled, spill);
      partly_merged.insert(
          partly_merged.end(),
          std::ranges::lower_bound(of_spill, merged_partitions, {}, &event::Record::partition),
          of_spill.end());
    }
    listed = partly_merged;
  }
  const bool is_fetched =
      scene.step.kind == StepKind::kFetch && !moment.time && scene.step.index == map.index;
  if (is_fetched) {
    cursor =
        std::ranges::lower_bound(listed, scene.step.task.index, {}, &event::Record::partition) -
        listed.begin();
  }
  if (partly_merged.empty() && !listed.empty()) {
    const event::Record* const sought = sought_record(scene, map, listed.front()->place);
    if (sought != nullptr && (!is_fetched || sought->partition == scene.step.task.index)) {
      cursor = cursor_in(listed, sought, cursor);
    }
  }
  const bool is_final = merged_partitions == scene.replay.job().reducers;
  const Page page =
      turn_page(scene, body,
                {std::ssize(listed), std::ssize(is_final ? listed : records->at(Place::kSpilled)),
                 cursor, chip_width_for(records->at(Place::kSpilled)) + kPartitionLabel});
  PlacedChips placed;
  for (std::int64_t index = page.first; index < page.end; ++index) {
    const event::Record& record = *listed[index];
    Rect slot = page.slot(index);
    slot.take_left(kPartitionLabel + (scene.replay.job().reducers > 10 ? 7.0F : 0));
    placed.add(Chip::of(record), slot, record.place == Place::kMerged ? kMergedTag : record.at);
  }
  return placed;
}

PlacedChips place_reducer(Scene& scene, TaskId reducer, const Moment& moment, Rect body) {
  const Replay& replay = scene.replay;
  if (!replay.all_done(reducer, StepKind::kFetch, moment) ||
      !replay.all_done(reducer, StepKind::kMerge, moment)) {
    return place_fetched(scene, reducer, replay.done(reducer, StepKind::kFetch, moment), body);
  }
  PlacedChips placed{.are_calls = true};
  const std::int64_t calls = scene.trace.call_count(reducer.index);
  const event::Record* const sought = sought_record(scene, reducer, Place::kReduceInput);
  const std::int64_t cursor =
      sought != nullptr ? sought->at : replay.done(reducer, StepKind::kCall, moment) - 1;
  const Page page = turn_page(scene, body, {calls, calls, cursor});
  const TaskRecords* const records = scene.session.records(reducer, false);
  for (std::int64_t call = page.first; call < page.end; ++call) {
    Rect slot = page.slot(call);
    slot.take_right(body.w * kCallResultShare);
    placed.add(Chip::of(scene.trace.call(reducer.index, call), records), slot, call);
  }
  return placed;
}

PlacedChips place_output(Scene& scene, TaskId task, const Moment& moment, Rect body) {
  const TaskRecords* const records = scene.session.records(task, false);
  if (records == nullptr) {
    return {};
  }
  const Place place = task.is_map() ? Place::kEmitted : Place::kOutput;
  const Records all = records->at(place);
  const Records written = task.is_map() ? emitted_by(scene, task, *records, moment)
                          : scene.replay.has_finished(task, moment)
                              ? all
                              : before(all, scene.replay.done(task, StepKind::kCall, moment));
  const Page page =
      turn_page(scene, body,
                {std::ssize(written), std::ssize(all),
                 cursor_in(written, sought_record(scene, task, place), std::ssize(written) - 1)});
  PlacedChips placed;
  for (std::int64_t index = page.first; index < page.end; ++index) {
    const event::Record& record = *written[index];
    Chip chip = Chip::of(record, false);
    if (!task.is_map() && record.at >= 0 && record.at < scene.trace.call_count(task.index)) {
      chip.group = scene.trace.call(task.index, record.at).key;
    }
    placed.add(std::move(chip), page.slot(index), task.is_map() ? index : record.at);
  }
  return placed;
}

}  // namespace mrscope::gui
