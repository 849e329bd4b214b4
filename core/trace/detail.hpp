// Single lines and records in the trace. A small job records them all. For a large one they come
// from running it again with a Focus, which gives the same records because the engine is
// deterministic.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/job/partitioner.hpp"
#include "core/trace/recorder.hpp"

namespace mrscope {

constexpr std::int64_t kDetailedInputBytes = 1 * kMiB;

struct Focus {
  /// Only the records of this key's reduce call, all of them, and the lines that they came from.
  std::optional<std::string> key;
  /// Only this task, and only the first records at each place.
  std::optional<TaskId> task;

  auto operator<=>(const Focus&) const = default;
};

/// Records the detail of one task.
class DetailRecorder {
 public:
  DetailRecorder(Recorder& recorder, const Job& job, const Partitioner& partitioner, TaskId task,
                 Focus focus);

  /// Brackets a call of map(), and all that it emits.
  void begin_line(std::int64_t line, Offset offset, Text text);
  void end_line(Text rejected);
  /// What is emitted after this comes from cleanup().
  void end_lines(std::int64_t lines);

  void emitted(const Record& record, std::int64_t spill);
  void saw(event::Place place, std::int64_t at, std::int64_t partition, const Record& record);
  /// What a reducer emits in a call whose input has been seen.
  void output(std::int64_t call, const Record& record);
  void finish();

 private:
  /// The event for a record, with views into the text buffers, unless it is out of focus.
  std::optional<event::Record> describe(event::Place place, std::int64_t at, std::int64_t partition,
                                        const Record& record);
  bool has_room(event::Place place, std::int64_t at, std::int64_t partition);

  Recorder& recorder_;
  const Job& job_;
  const Partitioner& partitioner_;
  TaskId task_;
  Focus focus_;

  event::Line line_;
  bool line_is_wanted_ = false;
  std::int64_t call_of_key_ = -1;  // when following one
  Buffer<char> key_text_;
  Buffer<char> value_text_;
  Buffer<char> group_text_;

  // When following a key, a row of equal records is held back here and recorded as one.
  std::optional<event::Record> held_;
  std::string held_key_;
  std::string held_value_;
  std::map<std::tuple<event::Place, std::int64_t, std::int64_t>, int> previewed_;
  std::map<event::Place, int> previewed_at_place_;
};

}  // namespace mrscope
