// The parts of the Task view. Each is in a file of its own.
#pragma once

#include <unordered_map>

#include "gui/views/chip.hpp"
#include "gui/views/source_rows.hpp"

namespace mrscope::gui {

/// A map's part of its file, byte by byte, with the split's edges.
void draw_byte_ruler(Scene& scene, TaskId map, Rect area);

/// A map's sort buffer, as the ring that it is.
void draw_sort_ring(Scene& scene, TaskId map, Rect area);

/// A map's latest spill as it is emitted, sorted and combined, and below that all it has on disk.
class SpillPanel {
 public:
  void draw(Scene& scene, TaskId map, Rect area);

 private:
  void draw_columns(Scene& scene, const TaskRecords& records, const event::Spill& spill,
                    float motion, Rect area);

  // The start of a spill's records in sorted order, which takes a search of them all to find.
  std::shared_ptr<const Run> run_;
  const event::Record* sorted_for_ = nullptr;
  std::optional<std::string> sorted_key_;
  std::vector<Chip> sorted_;
};

/// What a reducer fetches, the merge of it, and its calls.
class ReducePanels {
 public:
  void draw(Scene& scene, TaskId reducer, Rect top, Rect left, Rect middle);

 private:
  void draw_merge(Scene& scene, TaskId reducer, Rect area);

  std::shared_ptr<const Run> run_;
  TaskId task_;
  std::unordered_map<std::string_view, std::int64_t> call_of_group_;
  std::int64_t first_segment_ = 0;
};

/// The job's source, with the running function marked. A built-in job's Java twin can take its
/// place.
class SourcePanel {
 public:
  void draw(Scene& scene, TaskId task, Rect area);

 private:
  SourceRows rows_;
  std::string twin_of_;
  std::string twin_;
  std::string followed_;
  std::int64_t first_line_ = 0;
};

/// "spill 0 + spill 1 → 12 records"
std::string describe_pass(const Scene& scene, const event::MergePass& pass);

}  // namespace mrscope::gui
