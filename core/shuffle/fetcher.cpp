#include "core/shuffle/fetcher.hpp"

namespace mrscope {
namespace {

using event::MergeReason;

/// In 32-bit floats, as Hadoop has it.
std::int64_t share(std::int64_t bytes, float fraction) {
  return static_cast<std::int64_t>(static_cast<float>(bytes) * fraction);
}

std::int64_t shuffle_memory(const Settings& settings) {
  return share(settings.reduce_memory_bytes, settings.shuffle_fraction);
}

}  // namespace

Fetcher::Fetcher(const TaskScope& scope, std::int64_t maps)
    : scope_(scope),
      largest_in_memory_(
          share(shuffle_memory(scope.settings), scope.settings.shuffle_segment_fraction)),
      merge_threshold_(
          share(shuffle_memory(scope.settings), scope.settings.shuffle_merge_fraction)),
      scratch_(scope.scratch_file("fetched"), scope),
      passes_(scope, scratch_, scope.task.index, maps) {}

Fetcher::~Fetcher() {
  std::error_code ignored;
  fs::remove(scratch_.path(), ignored);
}

std::int64_t Fetcher::fetch(std::int64_t map, const MapOutput& output) {
  const Nanos start = scope_.recorder.now();
  const File file = File::open(output.path);
  const Segment segment = output.segment(file, scope_.task.index);
  const std::int64_t size = segment.bytes - kChecksumBytes;
  const bool to_disk = size > largest_in_memory_;
  if (to_disk) {
    on_disk_.emplace_back(map, map, scratch_.copy_segment(file, segment));
  } else {
    in_memory_.emplace_back(map, map, segment,
                            std::make_unique<IFileReader>(file, segment, scope_));
    in_memory_.back().in_memory->load();
    bytes_in_memory_ += size;
  }
  scope_.counters[Counter::kShuffledMaps] += 1;
  scope_.counters[Counter::kReduceShuffleBytes] += segment.bytes;
  scope_.recorder.record(
      event::Fetch{scope_.since(start), map, segment.records, segment.bytes, to_disk});

  if (!to_disk && bytes_in_memory_ >= merge_threshold_) {
    merge_memory(MergeReason::kMemoryFull);
  }
  merge_disk_if_crowded();
  return segment.records;
}

void Fetcher::merge_memory(MergeReason reason) {
  on_disk_.push_back(passes_.merge_to_disk(std::exchange(in_memory_, {}), reason));
  bytes_in_memory_ = 0;
}

void Fetcher::merge_disk_if_crowded() {
  const std::int64_t factor = scope_.settings.merge_factor;
  if (std::ssize(on_disk_) < (2 * factor) - 1) {
    return;
  }
  sort_by_size(on_disk_);
  const auto kept = on_disk_.begin() + factor;
  MergeInputs smallest(std::move_iterator(on_disk_.begin()), std::move_iterator(kept));
  on_disk_.erase(on_disk_.begin(), kept);
  on_disk_.push_back(passes_.merge_to_disk(std::move(smallest), MergeReason::kTooManySegments));
}

Merger Fetcher::finish() {
  scope_.counters[Counter::kMergedMapOutputs] += scope_.counters[Counter::kShuffledMaps];
  // Hadoop leaves the reducer all of its memory, so even a tiny job's records go to disk once more.
  if (!in_memory_.empty() && std::ssize(on_disk_) < scope_.settings.merge_factor) {
    merge_memory(MergeReason::kMemoryAtEnd);
  }
  sort_by_size(on_disk_);
  const std::size_t in_memory = in_memory_.size();
  std::ranges::move(on_disk_, std::back_inserter(in_memory_));
  return passes_.open(passes_.narrow_down(std::move(in_memory_), in_memory));
}

}  // namespace mrscope
