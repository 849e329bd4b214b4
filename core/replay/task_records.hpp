#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/trace/detail.hpp"
#include "core/trace/trace.hpp"

namespace mrscope {

using Records = std::span<const event::Record* const>;

/// One task's lines and records, by the place where they were seen, each in the order it happened.
struct TaskRecords {
  TaskRecords() = default;
  /// Points into `trace`.
  TaskRecords(const Trace& trace, TaskId task);

  Records at(event::Place place) const { return by_place[static_cast<std::size_t>(place)]; }
  /// Those of one line, spill or call.
  Records at(event::Place place, std::int64_t which) const;
  /// What a map emitted into the buffer for one spill.
  Records emitted_for(std::int64_t spill) const;
  /// What the reducers fetch from a map: its merged spills, or its only one.
  Records map_output() const;
  Records map_output(std::int64_t partition) const;

  std::span<const event::Line> lines;
  std::array<std::vector<const event::Record*>, names_of(event::Place()).size()> by_place;
};

/// Where detail that a trace does not hold comes from. Replay knows no engine, so its caller
/// supplies this: it runs the traced job again, and throws if that cannot give the same run.
using DetailSource = std::function<std::shared_ptr<const Trace>(const Focus&)>;

}  // namespace mrscope
