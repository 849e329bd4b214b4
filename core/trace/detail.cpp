#include "core/trace/detail.hpp"

#include "core/trace/call_recorder.hpp"

namespace mrscope {
namespace {

using event::Place;

constexpr int kPreviewLines = 200;
constexpr int kPreviewRecords = 5000;
constexpr int kPreviewRecordsTogether = 60;

Bytes printed(const TypeInfo& type, Bytes bytes, Buffer<char>& text) {
  text.clear();
  type.print(bytes, text);
  return text.view();
}

}  // namespace

DetailRecorder::DetailRecorder(Recorder& recorder, const Job& job, const Partitioner& partitioner,
                               TaskId task, Focus focus)
    : recorder_(recorder),
      job_(job),
      partitioner_(partitioner),
      task_(task),
      focus_(std::move(focus)),
      line_{{task}, -1} {}

void DetailRecorder::begin_line(std::int64_t line, Offset offset, Text text) {
  line_ = {{task_}, line, offset, text};
  line_is_wanted_ = !focus_.key && (!focus_.task || line < kPreviewLines);
}

void DetailRecorder::end_line(Text rejected) {
  if (line_is_wanted_) {
    line_.rejected = rejected;
    recorder_.record(line_);
  }
}

void DetailRecorder::end_lines(std::int64_t lines) { line_ = {{task_}, lines}; }

void DetailRecorder::emitted(const Record& record, std::int64_t spill) {
  if (focus_.task && line_.line >= kPreviewLines && job_.map_calls != Job::Calls::kOpaque) {
    return;
  }
  std::optional<event::Record> seen = describe(Place::kEmitted, line_.line, 0, record);
  if (!seen) {
    return;
  }
  const RecordType& type = job_.map_output;
  const std::uintptr_t column = reinterpret_cast<std::uintptr_t>(record.key.data()) -
                                reinterpret_cast<std::uintptr_t>(line_.text.data());
  seen->partition = partitioner_.partition_of(record.key);
  seen->column = column < line_.text.size() ? static_cast<std::int64_t>(column) : -1;
  seen->hash = partitioner_.number_of(record.key);
  seen->spill = spill;
  seen->bytes = static_cast<std::int64_t>(type.key.serialised_size(record.key) +
                                          type.value.serialised_size(record.value));
  recorder_.record(*seen);
  line_is_wanted_ = true;
}

void DetailRecorder::saw(Place place, std::int64_t at, std::int64_t partition,
                         const Record& record) {
  const std::optional<event::Record> seen = describe(place, at, partition, record);
  if (!seen) {
    return;
  }
  call_of_key_ = at;
  if (!focus_.key) {
    recorder_.record(*seen);
  } else if (held_ && held_->place == place && held_->at == at && held_key_ == seen->key &&
             held_value_ == seen->value) {
    ++held_->copies;
  } else {
    finish();
    held_ = seen;
    held_->key = held_key_ = seen->key;
    held_->value = held_value_ = seen->value;
    held_->group = seen->group.empty() ? Text() : *focus_.key;
  }
}

void DetailRecorder::output(std::int64_t call, const Record& record) {
  if ((!focus_.key || call == call_of_key_) && has_room(Place::kOutput, call, 0)) {
    const RecordType& type = job_.reduce_output;
    recorder_.record(event::Record{{task_},
                                   Place::kOutput,
                                   call,
                                   task_.index,
                                   printed(type.key, record.key, key_text_),
                                   printed(type.value, record.value, value_text_)});
  }
}

void DetailRecorder::finish() {
  if (held_) {
    recorder_.record(*held_);
    held_.reset();
  }
}

std::optional<event::Record> DetailRecorder::describe(Place place, std::int64_t at,
                                                      std::int64_t partition,
                                                      const Record& record) {
  const Bytes group = group_text(job_, record.key, group_text_);
  if ((focus_.key && group != *focus_.key) || !has_room(place, at, partition)) {
    return std::nullopt;
  }
  return event::Record{
      {task_},
      place,
      at,
      partition,
      job_.print_group ? printed(job_.map_output.key, record.key, key_text_) : group,
      printed(job_.map_output.value, record.value, value_text_),
      job_.print_group ? group : ""};
}

bool DetailRecorder::has_room(Place place, std::int64_t at, std::int64_t partition) {
  if (!focus_.task) {
    return true;
  }
  int& at_place = previewed_at_place_[place];
  if (at_place >= kPreviewRecords ||
      (place != Place::kEmitted &&
       (at >= kPreviewLines || previewed_[{place, at, partition}]++ >= kPreviewRecordsTogether))) {
    return false;
  }
  ++at_place;
  return true;
}

}  // namespace mrscope
