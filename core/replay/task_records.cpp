#include "core/replay/task_records.hpp"

namespace mrscope {

using event::Place;

TaskRecords::TaskRecords(const Trace& trace, TaskId task) : lines(trace.of<event::Line>(task)) {
  for (const event::Record& record : trace.of<event::Record>(task)) {
    by_place[static_cast<std::size_t>(record.place)].push_back(&record);
  }
}

Records TaskRecords::at(Place place, std::int64_t which) const {
  return std::ranges::equal_range(at(place), which, {}, &event::Record::at);
}

Records TaskRecords::emitted_for(std::int64_t spill) const {
  return std::ranges::equal_range(at(Place::kEmitted), spill, {}, &event::Record::spill);
}

Records TaskRecords::map_output() const {
  return at(Place::kMerged).empty() ? at(Place::kSpilled, 0) : at(Place::kMerged);
}

Records TaskRecords::map_output(std::int64_t partition) const {
  return std::ranges::equal_range(map_output(), partition, {}, &event::Record::partition);
}

}  // namespace mrscope
