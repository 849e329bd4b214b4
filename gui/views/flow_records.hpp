// Which records an open card of the Flow view holds at a moment, and where each lies. Motion is the
// difference between two of these layouts.
#pragma once

#include "gui/views/chip.hpp"
#include "gui/views/page.hpp"

namespace mrscope::gui {

struct PlacedChips {
  void add(Chip chip, Rect rect, std::int64_t tag) {
    chips.push_back(std::move(chip));
    rects.push_back(rect);
    tags.push_back(tag);
  }

  std::vector<Chip> chips;
  std::vector<Rect> rects;
  /// What each belongs to; see the functions below.
  std::vector<std::int64_t> tags;
  /// Whether they are reduce calls, not records.
  bool are_calls = false;
};

constexpr std::int64_t kMergedTag = -1;
/// Room at a sorted chip's left for its partition's label, and at a call's right for its result.
constexpr float kPartitionLabel = 21;
constexpr float kCallResultShare = 0.3F;

/// Tagged with their place among the map's records.
PlacedChips place_emitted(Scene& scene, TaskId map, const Moment& moment, Rect body);
/// What is in the map's spills, tagged with the spill, after what is merged already.
PlacedChips place_sorted(Scene& scene, TaskId map, const Moment& moment, Rect body);
/// What was fetched, tagged with its map; once that is merged, the calls, tagged with their number.
PlacedChips place_reducer(Scene& scene, TaskId reducer, const Moment& moment, Rect body);
/// Tagged with their call.
PlacedChips place_output(Scene& scene, TaskId task, const Moment& moment, Rect body);

/// The records that a map has emitted by then, as far as `records` has them.
Records emitted_by(const Scene& scene, TaskId map, const TaskRecords& records,
                   const Moment& moment);
/// How many of a map's partitions are merged by then.
std::int64_t partitions_merged(const Scene& scene, TaskId map, const Moment& moment);
/// The selected key's first record at a place, if the user is not watching something else move.
const event::Record* sought_record(const Scene& scene, TaskId task, event::Place place);

}  // namespace mrscope::gui
