// What mappers had to say of their lines: notes, and lines that they rejected. A map knows a line
// only by its place in the split, so line numbers are worked out once all maps are done.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/input/line_reader.hpp"
#include "core/job/job.hpp"

namespace mrscope {

constexpr std::string_view kRejectedCounter = "REJECTED_LINES";

/// The remarks of one map.
class SplitRemarks final : public LineRemarks {
 public:
  struct Note {
    std::string message;
    std::int64_t first_line = 0;  // within the split, from 0
    std::int64_t lines = 0;
  };

  /// Rejected lines wait in `scratch_file`, since there may be millions.
  explicit SplitRemarks(fs::path scratch_file) : path_(std::move(scratch_file)) {}
  SplitRemarks() = default;

  void begin_line(Bytes text) {
    ++lines_;
    text_ = text;
    reason_.clear();
    // From the end, since many lines start with spaces and few end with them.
    blank_lines_ += static_cast<int>(
        std::all_of(text.rbegin(), text.rend(), [](unsigned char byte) { return byte <= ' '; }));
  }
  void reject(std::string_view reason) override;
  void note(std::string_view message) override;
  void finish();

  std::int64_t lines() const { return lines_; }
  std::int64_t blank_lines() const { return blank_lines_; }
  std::int64_t rejected_lines() const { return rejected_lines_; }
  /// Why the current line was rejected. Empty if it was not.
  std::string_view reason() const { return reason_; }
  std::span<const Note> notes() const { return notes_; }
  /// Each line of it is: the line's place in the split, TAB, the reason, TAB, the line.
  const fs::path& rejected_file() const { return path_; }

 private:
  void flush();

  fs::path path_;
  std::optional<File> file_;
  std::string pending_;
  Bytes text_;
  std::string reason_;
  std::int64_t lines_ = 0;
  std::int64_t blank_lines_ = 0;
  std::int64_t rejected_lines_ = 0;
  std::vector<Note> notes_;
};

struct RemarksOfFile {
  const InputFile* file;
  std::vector<const SplitRemarks*> splits;  // in file order
};

/// Writes `rejected_file` if any line was rejected, and returns the sentences for the user.
std::vector<std::string> gather_remarks(std::span<const RemarksOfFile> files,
                                        const fs::path& rejected_file);

/// Fails the job if most lines that are not blank were rejected, saying what the input looks like.
void check_most_lines_were_good(std::span<const RemarksOfFile> files, const Job& job);

}  // namespace mrscope
