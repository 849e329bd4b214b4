#include "core/shuffle/overflow.hpp"

#include "core/shuffle/merge_passes.hpp"

namespace mrscope {

void Overflow::relieve_buffer() {
  constexpr std::int64_t kAlwaysAllowed = 32 * kMiB;
  if (std::cmp_less_equal(buffer_.memory(),
                          std::max(scope_.settings.buffer_bytes, kAlwaysAllowed))) {
    return;
  }
  IFileWriter& file = file_ ? *file_ : file_.emplace(scope_.scratch_file("overflow"), scope_);
  buffer_.sort(scope_.partitioner, scope_.job.sort_order);
  for (std::int64_t index = 0; index < scope_.settings.reducers; ++index) {
    SortBuffer::Partition sorted = buffer_.partition(index);
    segments_.push_back(write_segment(sorted, file));
  }
  buffer_.clear();
}

std::unique_ptr<RunSource> Overflow::partition(std::int64_t index) {
  std::vector<std::unique_ptr<RunSource>> sources;
  for (std::int64_t at = index; at < std::ssize(segments_); at += scope_.settings.reducers) {
    if (segments_[at].records > 0) {
      sources.push_back(std::make_unique<IFileReader>(file_->file(), segments_[at], scope_));
    }
  }
  if (const SortBuffer::Partition buffered = buffer_.partition(index); !buffered.empty()) {
    sources.push_back(std::make_unique<SortBuffer::Partition>(buffered));
  }
  if (sources.size() > 1) {
    return std::make_unique<Merger>(std::move(sources), scope_.job.sort_order);
  }
  return sources.empty() ? nullptr : std::move(sources.front());
}

void Overflow::clear() {
  if (file_) {
    fs::remove(file_->path());
    file_.reset();
    segments_.clear();
  }
}

}  // namespace mrscope
