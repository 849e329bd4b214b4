#include "core/trace/recorder.hpp"

#include "core/trace/codec.hpp"

namespace mrscope {

void Recorder::record(event::Event event) {
  constexpr std::size_t kChunkBytes = 256 * kKiB;
  if (chunks_ == nullptr) {
    return;
  }
  fields_.clear();
  const auto put = [&](auto /*name*/, const auto& field) { Encoder(fields_).put(field); };
  std::visit(
      [&]<class E>(E& typed) {
        if constexpr (std::is_base_of_v<event::OfTask, E>) {
          typed.attempt = std::max(typed.attempt, attempt_);
        }
        event::visit_fields(typed, put);
      },
      event);
  Encoder encoder(events_);
  encoder.put(static_cast<std::int64_t>(event.index()));
  encoder.put(fields_.view());
  if (events_.size() >= kChunkBytes) {
    flush();
  }
}

void Recorder::flush() {
  if (!events_.empty()) {
    chunks_->write(ChunkKind::kEvents, "", events_.view());
    events_.clear();
  }
}

}  // namespace mrscope
