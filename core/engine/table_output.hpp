// Where a table job's reducer writes. Neither way touches the table: TableLoad takes the parts of
// the attempts that committed, so an attempt that fails or runs twice leaves no mark on it.
#pragma once

#include "core/engine/text_output.hpp"
#include "core/table/edit_log.hpp"
#include "core/table/hfile_writer.hpp"

namespace mrscope {

/// HBase's TableOutputFormat. The part is a file of Puts, in the format of the log.
class PutOutput final : public PartOutput {
 public:
  PutOutput(const TaskScope& scope, const fs::path& folder);

  void write(std::span<const Record> records) override;
  PartFile finish() override;

 private:
  std::vector<Family> families_;
  PartFile part_;
  LogWriter puts_;
};

/// HBase's HFileOutputFormat2. The part is a folder with a folder of HFiles for each family.
class HFileOutput final : public PartOutput {
 public:
  HFileOutput(const TaskScope& scope, const fs::path& folder);

  void write(std::span<const Record> records) override;
  PartFile finish() override;

 private:
  void write_row();

  std::vector<Family> families_;
  std::int64_t timestamp_;
  PartFile part_;
  std::int64_t files_ = 0;
  FamilyWriters writers_;
  // A row's Puts are joined into one, so that its cells can be sorted.
  Buffer<char> row_;
  Buffer<char> row_put_;
  std::vector<Cell> row_cells_;
};

/// Those that the job names, each keeping `versions`.
std::vector<Family> families_of(const Job& job, std::int64_t versions = 1);

}  // namespace mrscope
