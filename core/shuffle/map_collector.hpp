// The map side of the shuffle: from emit() to one sorted file.
//
//   emit -> sort buffer -> sort, combine -> spill 0 -+
//                       -> sort, combine -> spill 1 -+-> merge (combine again) -> map output
#pragma once

#include <vector>

#include "core/shuffle/map_output.hpp"
#include "core/shuffle/overflow.hpp"
#include "core/shuffle/spill_meter.hpp"

namespace mrscope {

class MapCollector final : public RecordSink {
 public:
  /// `buffer` is borrowed, so that one thread's maps can use the same memory in turn.
  MapCollector(const TaskScope& scope, SortBuffer& buffer);

  void write(std::span<const Record> records) override;

  /// Spills what is left, and merges all spills into the map's output.
  MapOutput finish();

  std::int64_t spills() const { return spills_; }

 private:
  /// Adds records to the meter until one calls for a spill first. Returns how many it added.
  std::size_t measure_while_room(std::span<const Record> records);
  void make_room(std::int64_t key_size, std::int64_t size);
  void spill(event::SpillReason reason);
  void spill_oversize(const Record& record, std::int64_t size);
  Segment write_partition(RunSource& records, IFileWriter& file, bool combine, event::Place place,
                          std::int64_t partition);
  MapOutput merge_spills();

  const TaskScope& scope_;
  SortBuffer& buffer_;
  Overflow overflow_;
  SpillMeter meter_;
  bool combines_;
  /// All spills, one after another, and then what intermediate merges write.
  IFileWriter spill_file_;
  /// Spill 0's segment for each partition, then spill 1's, and so on.
  std::vector<Segment> segments_;
  std::int64_t spills_ = 0;
  std::int64_t records_ = 0;
  std::int64_t bytes_ = 0;
  std::int64_t bytes_spilled_ = 0;
};

}  // namespace mrscope
