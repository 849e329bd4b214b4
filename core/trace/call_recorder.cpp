#include "core/trace/call_recorder.hpp"

#include "core/base/text.hpp"

namespace mrscope {

Bytes group_text(const Job& job, Bytes key, Buffer<char>& scratch) {
  if (job.map_output.key.is_text && !job.print_group) {
    return key;
  }
  scratch.clear();
  if (job.print_group) {
    job.print_group(key, scratch);
  } else {
    job.map_output.key.print(key, scratch);
  }
  return scratch.view();
}

CallRecorder::CallRecorder(Recorder& recorder, const Job& job, TaskId task)
    : recorder_(recorder), job_(job), task_(task) {
  if (recorder.chunks() != nullptr) {
    blocks_.emplace(recorder, task);
  }
}

void CallRecorder::add(Bytes key, std::int64_t values, std::int64_t outputs) {
  constexpr std::size_t kHeavyKeys = 10;
  constexpr std::size_t kHeavyKeyCharacters = 1000;
  if (!blocks_) {
    return;
  }
  const Bytes text = group_text(job_, key, text_);
  blocks_->add(text, values, outputs);
  if (heaviest_.size() < kHeavyKeys || values > heaviest_.back().values) {
    const auto place = std::ranges::upper_bound(heaviest_, values, std::greater(), &Heavy::values);
    heaviest_.insert(place, {calls_, shortened(text, kHeavyKeyCharacters), values});
    heaviest_.resize(std::min(heaviest_.size(), kHeavyKeys));
  }
  ++calls_;
}

void CallRecorder::finish() {
  if (blocks_) {
    blocks_->flush();
  }
  for (const Heavy& heavy : heaviest_) {
    recorder_.record(event::HeavyKey{{task_}, heavy.call, heavy.key, heavy.values});
  }
}

}  // namespace mrscope
