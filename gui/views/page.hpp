#pragma once

#include "gui/views/view.hpp"

namespace mrscope::gui {

/// A list that may be far longer than the card that shows it.
struct Listing {
  /// How many items it has now.
  std::int64_t count = 0;
  /// How many it will have. That decides the layout, which then holds still while the list grows.
  std::int64_t final_count = 0;
  /// The item that must be in sight.
  std::int64_t cursor = 0;
  /// A narrower item than this cannot be read. By default there is one column.
  float narrowest = 1e6F;
  bool fills_downwards = true;
};

/// The part of a Listing that is in sight: the items `first` up to `end`.
struct Page {
  Rect slot(std::int64_t index) const;

  Rect area;
  std::int64_t columns = 1;
  std::int64_t rows = 1;
  float pitch = 0;
  bool fills_downwards = true;
  std::int64_t first = 0;
  std::int64_t end = 0;
};

constexpr float kLowestPitch = 21;

/// The page that has the cursor. A longer list gets a thumb, with which the user turns to another
/// page until the next step.
Page turn_page(Scene& scene, Rect area, const Listing& listing);

}  // namespace mrscope::gui
