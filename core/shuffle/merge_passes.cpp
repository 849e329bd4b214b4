#include "core/shuffle/merge_passes.hpp"

namespace mrscope {
namespace {

/// Just enough that every later pass, the final one too, takes exactly `factor` segments.
std::size_t first_pass_size(std::size_t segments, std::size_t factor) {
  const std::size_t over = segments <= factor ? 0 : (segments - 1) % (factor - 1);
  return over == 0 ? factor : over + 1;
}

/// Java's Collections.binarySearch, which stops at the first equal size that it meets. Which of
/// two equal segments is merged first shows in SPILLED_RECORDS.
std::ptrdiff_t place_by_size(const MergeInputs& queue, std::int64_t bytes) {
  std::ptrdiff_t low = 0;
  for (std::ptrdiff_t high = std::ssize(queue) - 1; low <= high;) {
    const std::ptrdiff_t middle = (low + high) / 2;
    if (queue[middle].segment.bytes == bytes) {
      return middle;
    }
    if (queue[middle].segment.bytes < bytes) {
      low = middle + 1;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

}  // namespace

MergeInputs MergePasses::narrow_down(MergeInputs queue, std::size_t in_memory) {
  const auto factor = static_cast<std::size_t>(scope_.settings.merge_factor);
  for (std::size_t size = first_pass_size(queue.size() - in_memory, factor) + in_memory;;
       size = factor) {
    MergeInputs taken;
    for (; taken.size() < size && !queue.empty(); queue.pop_front()) {
      if (queue.front().segment.records > 0) {
        taken.push_back(std::move(queue.front()));
      }
    }
    if (queue.empty()) {
      return taken;
    }
    MergeInput merged = merge_to_disk(std::move(taken), event::MergeReason::kTooManySegments);
    const std::ptrdiff_t place = place_by_size(queue, merged.segment.bytes);
    queue.insert(queue.begin() + place, std::move(merged));
  }
}

MergeInput MergePasses::merge_to_disk(MergeInputs inputs, event::MergeReason reason) {
  return merge(std::move(inputs), reason, false,
               [&](RunSource& records) { return write_segment(records, scratch_); });
}

MergeInput MergePasses::merge(MergeInputs inputs, event::MergeReason reason, bool combined,
                              const std::function<Segment(RunSource&)>& write) {
  std::int64_t& spilled = scope_.counters[Counter::kSpilledRecords];
  const std::int64_t spilled_before = spilled;
  event::MergePass pass{{{scope_.task}, scope_.recorder.now()}, partition_, reason};
  MergeInput output{.id = next_id_++, .rank = INT64_MAX};
  for (const MergeInput& input : inputs) {
    pass.inputs.push_back(input.id);
    pass.records_in += input.segment.records;
    output.rank = std::min(output.rank, input.rank);
  }
  Merger merger = open(std::move(inputs));
  output.segment = write(merger);
  if (scope_.task.is_map()) {
    spilled += output.segment.records;
  }
  pass.end = scope_.recorder.now();
  pass.output = output.id;
  pass.combined = combined;
  pass.records = output.segment.records;
  pass.bytes = output.segment.bytes;
  pass.spilled = spilled - spilled_before;
  scope_.recorder.record(std::move(pass));
  return output;
}

Merger MergePasses::open(MergeInputs inputs) {
  std::ranges::sort(inputs, {}, &MergeInput::rank);
  std::vector<std::unique_ptr<RunSource>> sources;
  for (MergeInput& input : inputs) {
    if (input.in_memory) {
      sources.push_back(std::move(input.in_memory));
      continue;
    }
    // A map counts records as spilled when it writes them, and a reducer when it reads them back.
    if (!scope_.task.is_map()) {
      scope_.counters[Counter::kSpilledRecords] += input.segment.records;
    }
    sources.push_back(std::make_unique<IFileReader>(scratch_.file(), input.segment, scope_));
  }
  return {std::move(sources), scope_.job.sort_order};
}

void sort_by_size(MergeInputs& inputs) {
  std::ranges::stable_sort(inputs, {}, [](const MergeInput& input) { return input.segment.bytes; });
}

Segment write_segment(RunSource& records, IFileWriter& file) {
  for (Run run; records.next(run);) {
    file.write(run);
  }
  return file.end_segment();
}

}  // namespace mrscope
