#include "core/engine/table_output.hpp"

namespace mrscope {
namespace {

hfile::FileInfo bulk_load_info(const TaskScope& scope) {
  return {{"BULKLOAD_TIMESTAMP", hfile::big_endian(scope.settings.timestamp)},
          {"BULKLOAD_SOURCE_TASK", scope.scratch_stem.filename()},
          {"MAJOR_COMPACTION_KEY", "\xFF"},
          {"EXCLUDE_FROM_MINOR_COMPACTION", std::string(1, '\0')}};
}

}  // namespace

std::vector<Family> families_of(const Job& job, std::int64_t versions) {
  std::vector<Family> families;
  for (const std::string& name : job.table->families) {
    families.push_back({name, versions});
  }
  return families;
}

PutOutput::PutOutput(const TaskScope& scope, const fs::path& folder)
    : families_(families_of(scope.job)), part_{part_name(scope.task)}, puts_(folder / part_.name) {}

void PutOutput::write(std::span<const Record> records) {
  for (const auto& [row, put] : records) {
    check_put(row, put, families_);
    puts_.append({.row = row, .put = put});
  }
  part_.records += std::ssize(records);
}

PartFile PutOutput::finish() {
  puts_.flush();
  part_.bytes = puts_.size();
  return part_;
}

HFileOutput::HFileOutput(const TaskScope& scope, const fs::path& folder)
    : families_(families_of(scope.job)),
      timestamp_(scope.settings.timestamp),
      part_{part_name(scope.task)},
      writers_(
          [this, folder](Bytes family) {
            return folder / part_.name / family / fmt::format("{:06}", files_++);
          },
          scope.settings.hfile_block_bytes, bulk_load_info(scope)) {
  fs::create_directory(folder / part_.name);
}

void HFileOutput::write(std::span<const Record> records) {
  for (const auto& [row, put] : records) {
    check_put(row, put, families_);
    if (const int order = row.compare(row_.view()); order != 0) {
      write_row();
      if (order < 0) {
        // A reducer may emit rows other than its keys. An HFile only ascends, so start new ones.
        part_.bytes += writers_.finish();
      }
      row_.clear();
      row_.set_end(copy_padded(row, row_.room_for(row.size())));
    }
    row_put_.append(put);
  }
  part_.records += std::ssize(records);
}

void HFileOutput::write_row() {
  add_cells({.timestamp = timestamp_, .row = row_.view(), .put = row_put_.view()}, row_cells_);
  for (const Cell& cell : row_cells_) {
    writers_.add(cell);
  }
  row_cells_.clear();
  row_put_.clear();
}

PartFile HFileOutput::finish() {
  write_row();
  part_.bytes += writers_.finish();
  return part_;
}

}  // namespace mrscope
