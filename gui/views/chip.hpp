// A record on screen: a small box with its key at the left and its value at the right.
#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

struct Chip {
  static constexpr std::int64_t kNoPartition = -1;

  static Chip of(const event::Record& record, bool shows_partition = true);
  /// A reduce call, with its values if `records` has them.
  static Chip of(const event::ReduceCall& call, const TaskRecords* records);

  std::string key;
  std::string value;
  /// What a click on it selects.
  std::string group;
  std::int64_t partition = kNoPartition;
  /// Its colour when it is lit up.
  std::int64_t destination = 0;
};

/// A key with all of it visible: spaces at its ends, and the empty key too.
std::string visible_key(std::string_view key);

/// What a call wrote, in a few characters.
std::string call_result(const Scene& scene, const event::ReduceCall& call,
                        const TaskRecords* records);

/// The width at which chips like the first of these can be read.
float chip_width_for(Records records);

/// Lights up with its key, and selects that key when it is clicked.
void draw_chip(Scene& scene, Rect rect, const Chip& chip, float opacity = 1);

/// A click on `rect` selects a key, or lets go of it if it is selected.
void select_on_click(Scene& scene, Rect rect, std::string_view group);

/// Hands the key's chips in one list to those with the same key in another, in order. Where there
/// are fewer of those, as after a combiner, the rest all go to the last. -1 where there is none.
std::vector<std::ptrdiff_t> pair_up(std::span<const Chip> from, std::span<const Chip> to,
                                    bool by_group = false);

}  // namespace mrscope::gui
