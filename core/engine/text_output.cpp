#include "core/engine/text_output.hpp"

namespace mrscope {
namespace {

File create_part(const TaskScope& scope, const fs::path& folder) {
  fs::create_directories(folder);
  return File::create(folder / (scope.job.old_api_maps > 0
                                    ? fmt::format("part-{:05}", scope.task.index)
                                    : part_name(scope.task)));
}

void print(const TypeInfo& type, Bytes bytes, Buffer<char>& out) {
  if (type.is_text) {
    out.set_end(copy_padded(bytes, out.room_for(bytes.size())));
  } else {
    type.print(bytes, out);
  }
}

}  // namespace

std::string part_name(TaskId task) {
  return fmt::format("part-{}-{:05}", task.is_map() ? 'm' : 'r', task.index);
}

TextOutput::TextOutput(const TaskScope& scope, const fs::path& folder)
    : scope_(scope),
      type_(scope.task.is_map() ? scope.job.map_output : scope.job.reduce_output),
      separator_(scope.settings.separator),
      file_(create_part(scope, folder)) {}

void TextOutput::write(std::span<const Record> records) {
  constexpr std::size_t kWriteBlock = 256 * kKiB;
  for (const Record& record : records) {
    print(type_.key, record.key, pending_);
    const bool has_both =
        type_.key.takes_a_column(record.key) && type_.value.takes_a_column(record.value);
    for (const char byte : has_both ? separator_ : Bytes()) {
      pending_.push_back(byte);
    }
    print(type_.value, record.value, pending_);
    pending_.push_back('\n');
  }
  records_ += std::ssize(records);
  if (pending_.size() >= kWriteBlock) {
    flush();
  }
}

PartFile TextOutput::finish() {
  flush();
  return {file_.path().filename(), records_, file_.size()};
}

void TextOutput::flush() {
  scope_.check_stop();
  file_.append(pending_.view());
  pending_.clear();
}

}  // namespace mrscope
