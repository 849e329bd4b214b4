// OUT, and the rule that makes it trustworthy: it has _SUCCESS only when all of it is there.
//
//   OUT/_temporary/local/<attempt>.*          spills and fetched segments
//   OUT/_temporary/0/_temporary/<attempt>/    an attempt's part file, while it is written
//   OUT/_temporary/0/part-r-00000             once its task has committed
//   OUT/part-r-00000, OUT/_SUCCESS            once the job has
//
// To replace an earlier result, all this happens in a hidden folder beside OUT, and the two
// change places at the very end.
#pragma once

#include <optional>

#include "core/input/listing.hpp"
#include "core/job/settings.hpp"
#include "core/trace/event_parts.hpp"

namespace mrscope {

constexpr std::string_view kRejectedFileName = "_rejected";

/// Refuses a --trace or --report that would destroy a file. `out` may be empty.
void check_side_files(const Settings& settings, const fs::path& out,
                      std::span<const InputFile> inputs);

class OutputFolder {
 public:
  /// Claims `settings.output`, or refuses it. It checks the side files too.
  OutputFolder(const Settings& settings, std::span<const InputFile> inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  /// Unless commit() or abort() was called, leaves no sign of the run.
  ~OutputFolder();

  /// Where files such as the trace are written, to be part of the result.
  const fs::path& work_folder() const { return work_; }
  bool replaces() const { return work_ != out_; }
  fs::path scratch_folder() const { return temporary() / "local"; }
  fs::path scratch_stem(event::OfTask attempt) const;
  fs::path part_folder(event::OfTask attempt) const;
  /// Where the parts of committed tasks wait for the job to end.
  fs::path committed_folder() const { return temporary() / "0"; }

  void commit_task(event::OfTask attempt, const std::string& part_name) const;
  /// Removes an attempt's scratch files and its part.
  void abort_task(event::OfTask attempt) const;
  /// Frees the disk of everything but the trace and the rejected lines.
  void discard_parts() const;

  /// Both return where the trace is now, or nothing if there is none.
  fs::path commit();
  fs::path abort();

 private:
  fs::path temporary() const { return work_ / "_temporary"; }
  void check_replaceable(std::span<const InputFile> inputs) const;
  /// Moves the trace to `wanted`, or with none leaves it a part of the result.
  fs::path place_trace(const fs::path& wanted) const;

  const Settings& settings_;
  fs::path out_;
  fs::path work_;
  std::vector<fs::path> made_above_;  // folders that had to be made for OUT, innermost first
  std::optional<File> out_lock_;
  std::optional<File> work_lock_;
  bool is_settled_ = false;
};

/// How a report starts, by which an earlier one is known as safe to write over.
constexpr std::string_view kReportStart = "{\n  \"job\":";

}  // namespace mrscope
