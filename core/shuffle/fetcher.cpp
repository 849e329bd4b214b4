#include "core/shuffle/fetcher.hpp"

#include "core/shuffle/combine.hpp"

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
  if (early_file_) {
    fs::remove(early_file_->path(), ignored);
  }
}

std::int64_t Fetcher::fetch_all(const FinishedMaps& maps) {
  const auto progress = [&] {
    return static_cast<float>(next_in_turn_ + std::ssize(early_)) /
           static_cast<float>(3 * maps.outputs.size());
  };
  std::vector<std::int64_t> wanted;
  for (std::size_t heard = 0;; scope_.pacer->wait(progress())) {
    wanted.append_range(std::span(maps.news).subspan(std::exchange(heard, maps.news.size())));
    std::ranges::sort(wanted);
    wanted.erase(std::ranges::unique(wanted).begin(), wanted.end());
    for (const std::int64_t map : std::exchange(wanted, {})) {
      if (!has(map) && !maps.outputs[map].path.empty() && !fetch(map, maps.outputs[map])) {
        wanted.push_back(map);
      } else if (!maps.fetches_left.empty() && --maps.fetches_left[map] == 0) {
        fs::remove(maps.outputs[map].path);
      }
      scope_.progress = progress();
    }
    if (next_in_turn_ == std::ssize(maps.outputs)) {
      return records_;
    }
  }
}

bool Fetcher::fetch(std::int64_t map, const MapOutput& output) {
  const Nanos start = scope_.recorder.now();
  if (scope_.pacer != nullptr) {
    const bool is_there = fs::exists(output.path);
    scope_.pacer->tried_fetch(map, is_there);
    if (!is_there) {
      return false;
    }
  }
  const File file = File::open(output.path);
  const Segment segment = output.segment(file, scope_.task.index);
  const bool is_in_turn = map == next_in_turn_;
  if (is_in_turn) {
    take_in_turn(file, segment);
  } else {
    if (!early_file_) {
      early_file_.emplace(scope_.scratch_file("early"), scope_);
    }
    early_[map] = early_file_->copy_segment(file, segment);
  }
  records_ += segment.records;
  scope_.counters[Counter::kShuffledMaps] += 1;
  scope_.counters[Counter::kReduceShuffleBytes] += segment.bytes;
  scope_.recorder.record(event::Fetch{scope_.since(start), map, segment.records, segment.bytes,
                                      goes_to_disk(segment)});
  if (is_in_turn) {
    merge_if_due(segment);
  }
  while (const auto waiting = early_.extract(next_in_turn_)) {
    take_in_turn(early_file_->file(), waiting.mapped());
    merge_if_due(waiting.mapped());
  }
  return true;
}

bool Fetcher::goes_to_disk(const Segment& segment) const {
  return segment.bytes - kChecksumBytes > largest_in_memory_;
}

void Fetcher::take_in_turn(const File& file, const Segment& segment) {
  const std::int64_t map = next_in_turn_++;
  if (goes_to_disk(segment)) {
    on_disk_.emplace_back(map, map, scratch_.copy_segment(file, segment));
    return;
  }
  in_memory_.emplace_back(map, map, segment, std::make_unique<IFileReader>(file, segment, scope_));
  in_memory_.back().in_memory->load();
  bytes_in_memory_ += segment.bytes - kChecksumBytes;
}

void Fetcher::merge_if_due(const Segment& newest) {
  if (!goes_to_disk(newest) && bytes_in_memory_ >= merge_threshold_) {
    merge_memory(MergeReason::kMemoryFull);
  }
  merge_disk_if_crowded();
}

void Fetcher::merge_memory(MergeReason reason) {
  // Here Hadoop runs a combiner of its old API, such as Streaming's, and never one of the new.
  const bool combines = reason == MergeReason::kMemoryFull && scope_.job.old_api_maps > 0 &&
                        scope_.job.combines(scope_.settings);
  const auto write = [&](RunSource& records) {
    if (!combines) {
      return write_segment(records, scratch_);
    }
    run_combiner(scope_, records, scratch_);
    return scratch_.end_segment();
  };
  on_disk_.push_back(passes_.merge(std::exchange(in_memory_, {}), reason, combines, write));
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
