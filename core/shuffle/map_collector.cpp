#include "core/shuffle/map_collector.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/job/limits.hpp"
#include "core/job/watched.hpp"
#include "core/shuffle/combine.hpp"
#include "core/shuffle/merge_passes.hpp"

namespace mrscope {
namespace {

using event::SpillReason;

/// Of a record as Hadoop serialises it.
struct Sizes {
  std::int64_t key;
  std::int64_t whole;
};

[[gnu::always_inline]] inline Sizes sizes_of(const RecordType& type, const Record& record) {
  const auto key = static_cast<std::int64_t>(type.key.serialised_size(record.key));
  return {key, key + static_cast<std::int64_t>(type.value.serialised_size(record.value))};
}

}  // namespace

MapCollector::MapCollector(const TaskScope& scope, SortBuffer& buffer)
    : scope_(scope),
      buffer_(buffer),
      overflow_(scope, buffer),
      meter_(scope.settings.buffer_bytes, scope.settings.spill_fraction),
      combines_(scope.job.combines(scope.settings)),
      spill_file_(scope.scratch_file("spills"), scope) {
  buffer_.clear();
}

void MapCollector::write(std::span<const Record> records) {
  while (!records.empty()) {
    const std::span<const Record> fitting = records.first(measure_while_room(records));
    if (scope_.detail != nullptr) [[unlikely]] {
      for (const Record& record : fitting) {
        scope_.detail->emitted(record, spills());
      }
    }
    overflow_.relieve_buffer();
    buffer_.add(fitting);
    records = records.subspan(fitting.size());
    if (records.empty()) {
      return;
    }
    const auto [key_size, size] = sizes_of(scope_.job.map_output, records.front());
    make_room(key_size, size);
    if (!meter_.has_room_for(key_size, size)) {
      spill_oversize(records.front(), size);
      records = records.subspan(1);
    }
  }
}

std::size_t MapCollector::measure_while_room(std::span<const Record> records) {
  const RecordType type = scope_.job.map_output;  // a copy, which can stay in registers
  std::int64_t all_bytes = 0;
  for (const Record& record : records) {
    all_bytes += sizes_of(type, record).whole;
  }
  if (meter_.try_add_all(std::ssize(records), all_bytes)) {
    bytes_ += all_bytes;
    return records.size();
  }
  std::size_t count = 0;
  for (; count < records.size(); ++count) {
    const Sizes sizes = sizes_of(type, records[count]);
    if (meter_.at_soft_limit() || !meter_.has_room_for(sizes.key, sizes.whole)) {
      break;
    }
    meter_.add(sizes.key, sizes.whole);
    bytes_ += sizes.whole;
  }
  return count;
}

void MapCollector::make_room(std::int64_t key_size, std::int64_t size) {
  if (meter_.at_soft_limit()) {
    spill(SpillReason::kSoftLimit);
    meter_.restart_after_soft_limit(bytes_ / records_);
  }
  if (!meter_.has_room_for(key_size, size) && meter_.records() > 0) {
    spill(SpillReason::kNoRoom);
    meter_.restart_after_no_room();
  }
}

void MapCollector::spill_oversize(const Record& record, std::int64_t size) {
  if (scope_.detail != nullptr) {
    scope_.detail->emitted(record, spills());
  }
  // Hadoop measures this record in the spill file, where it has its two lengths in front.
  const RecordType& type = scope_.job.map_output;
  bytes_ += size + static_cast<std::int64_t>(vint_size(type.key.serialised_size(record.key)) +
                                             vint_size(type.value.serialised_size(record.value)));
  buffer_.add({&record, 1});
  spill(SpillReason::kOversize);
  meter_.restart_after_oversize();
}

void MapCollector::spill(SpillReason reason) {
  const std::int64_t reducers = scope_.settings.reducers;
  if (std::ssize(segments_) + reducers > limits::kSegmentsPerMap) {
    throw Refusal("{} passed the limit of {} spills times reducers. Use a larger --buffer",
                  scope_.task.name(), format_count(limits::kSegmentsPerMap));
  }
  const bool is_oversize = reason == SpillReason::kOversize;
  event::Spill spill{{{scope_.task}, scope_.recorder.now()}, spills(), reason};
  spill.combined = combines_ && !is_oversize;
  spill.records_in = is_oversize ? 1 : meter_.records();
  spill.output_bytes = bytes_ - std::exchange(bytes_spilled_, bytes_);
  spill.buffer_start = meter_.equator();
  spill.buffer_used = meter_.used() - SpillMeter::kBookkeeping;

  buffer_.sort(scope_.partitioner, scope_.job.sort_order);
  for (std::int64_t partition = 0; partition < reducers; ++partition) {
    const std::unique_ptr<RunSource> sorted = overflow_.partition(partition);
    const Segment segment = sorted ? write_partition(*sorted, spill_file_, spill.combined,
                                                     event::Place::kSpilled, partition)
                                   : spill_file_.end_segment();
    segments_.push_back(segment);
    spill.records += segment.records;
    spill.bytes += segment.bytes;
  }
  buffer_.clear();
  overflow_.clear();

  ++spills_;
  records_ += spill.records_in;
  scope_.counters[Counter::kSpilledRecords] += spill.records;
  spill.end = scope_.recorder.now();
  scope_.recorder.record(spill);
}

Segment MapCollector::write_partition(RunSource& records, IFileWriter& file, bool combine,
                                      event::Place place, std::int64_t partition) {
  const std::int64_t spill = place == event::Place::kSpilled ? spills() : 0;
  const auto watch = [&](const Record& record) {
    scope_.detail->saw(place, spill, partition, record);
  };
  if (combine) {
    WatchedSink watched(file, watch);
    run_combiner(scope_, records,
                 scope_.detail != nullptr ? static_cast<RecordSink&>(watched) : file);
    return file.end_segment();
  }
  WatchedSource watched(records, watch);
  return write_segment(scope_.detail != nullptr ? watched : records, file);
}

MapOutput MapCollector::finish() {
  if (meter_.records() > 0) {
    spill(SpillReason::kEndOfInput);
  }
  scope_.counters[Counter::kMapOutputBytes] += bytes_;
  // A map that emitted nothing still owes each reducer a segment.
  while (std::ssize(segments_) < scope_.settings.reducers) {
    segments_.push_back(spill_file_.end_segment());
  }
  scope_.reach(5.0F / 6);
  // One spill is the map's output as it is.
  MapOutput output =
      spills() <= 1 ? MapOutput::finish(spill_file_.file(), segments_) : merge_spills();
  scope_.counters[Counter::kMapOutputMaterializedBytes] += output.bytes;
  return output;
}

MapOutput MapCollector::merge_spills() {
  const Settings& settings = scope_.settings;
  const bool combine = combines_ && spills() >= settings.combine_min_spills;
  IFileWriter out(scope_.scratch_file("merged"), scope_);
  std::vector<Segment> merged;
  for (std::int64_t partition = 0; partition < settings.reducers; ++partition) {
    MergeInputs inputs;
    for (std::int64_t spill = 0; spill < spills(); ++spill) {
      inputs.emplace_back(spill, spill, segments_[(spill * settings.reducers) + partition]);
    }
    if (spills() > settings.merge_factor) {
      sort_by_size(inputs);
    }
    MergePasses passes(scope_, spill_file_, partition, spills());
    const auto write = [&](RunSource& records) {
      return write_partition(records, out, combine, event::Place::kMerged, partition);
    };
    merged.push_back(passes
                         .merge(passes.narrow_down(std::move(inputs), 0),
                                event::MergeReason::kMapOutput, combine, write)
                         .segment);
  }
  fs::remove(spill_file_.path());
  return MapOutput::finish(out.file(), merged);
}

}  // namespace mrscope
