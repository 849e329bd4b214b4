#include "core/engine/output_folder.hpp"

#include "core/base/durable.hpp"
#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/trace/trace.hpp"

namespace mrscope {
namespace {

constexpr std::string_view kSuccess = "_SUCCESS";

std::string attempt_name(event::OfTask id) {
  return fmt::format("attempt_local_0001_{}_{:06}_{}", id.task.is_map() ? 'm' : 'r', id.task.index,
                     id.attempt);
}

bool is_part_file(const fs::path& path) {
  const std::string name = path.filename();
  const std::string start = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return start != name && (start == "part-r-" || start == "part-m-" || start == "part-");
}

bool is_same_path(const fs::path& a, const fs::path& b) {
  return !b.empty() && is_inside(a, b) && is_inside(b, a);
}

File claim(const fs::path& folder, const std::string& shown) {
  File locked = File::open(folder);
  if (!locked.try_lock()) {
    throw Refusal("another mrscope is writing to {}. Wait for it, or choose another OUT", shown);
  }
  return locked;
}

/// Known by how it starts, whatever its name.
bool is_trace_or_report(const fs::path& path) {
  return fs::is_regular_file(path) &&
         (is_trace_file(path) || read_file(path, kReportStart.size()) == kReportStart);
}

/// Also from one disk to another. A failure leaves no half of it at `to`.
void move_file(const fs::path& from, const fs::path& to) {
  std::error_code on_another_disk;
  fs::rename(from, to, on_another_disk);
  if (!on_another_disk) {
    return;
  }
  const File source = File::open(from);
  File copy = File::create(to);
  try {
    copy.append_from(source, 0, source.size());
  } catch (const Error&) {
    fs::remove(to);
    throw;
  }
  fs::remove(from);
}

/// False if it is there already.
bool make_folder(const fs::path& folder) {
  std::error_code problem;
  const bool is_new = fs::create_directories(folder, problem);
  if (problem) {
    throw Refusal("cannot make the folder {}: {}", folder.native(), problem.message());
  }
  return is_new;
}

void check_side_file(const std::string& path, const fs::path& out,
                     std::span<const InputFile> inputs) {
  if (path.empty()) {
    return;
  }
  const fs::path folder = fs::absolute(path).parent_path();
  if (!fs::is_directory(folder) && !is_same_path(folder, out)) {
    throw Refusal("cannot write {}: there is no folder {}", path, folder.native());
  }
  const bool is_result =
      is_same_path(path, out) ||
      (is_same_path(folder, out) && (is_part_file(path) || fs::path(path).filename() == kSuccess ||
                                     fs::path(path).filename() == kRejectedFileName));
  const bool is_input =
      fs::exists(path) && std::ranges::any_of(inputs, [&](const InputFile& input) {
        return !fs::is_other(input.path) && fs::equivalent(input.path, path);
      });
  const bool is_other_file = fs::exists(path) && !is_trace_or_report(path) &&
                             !(fs::is_regular_file(path) && fs::is_empty(path));
  if (is_result || is_input || is_other_file) {
    throw Refusal(
        "{} is no earlier trace or report, so it is not written over. Choose another name", path);
  }
}

}  // namespace

void check_side_files(const Settings& settings, const fs::path& out,
                      std::span<const InputFile> inputs) {
  check_side_file(settings.trace, out, inputs);
  if (!fs::is_other(settings.report)) {  // such as /dev/stdout
    check_side_file(settings.report, out, inputs);
  }
  const fs::path trace =
      !settings.trace.empty() || out.empty() ? fs::path(settings.trace) : out / kTraceFileName;
  if (!settings.report.empty() && is_same_path(settings.report, trace)) {
    throw Refusal("--report names the file that the trace goes to. Choose another name");
  }
}

OutputFolder::OutputFolder(const Settings& settings, std::span<const InputFile> inputs)
    : settings_(settings) {
  const std::string& shown = settings.output;
  if (shown.empty() || shown.contains("://")) {
    throw Refusal(
        "OUT must be a folder on this computer, not \"{}\". For a cluster, use `mrscope submit`",
        shown);
  }
  out_ = fs::weakly_canonical(fs::absolute(shown));
  out_ = out_.has_filename() ? out_ : out_.parent_path();
  check_side_files(settings, out_, inputs);
  if (fs::exists(out_) && !fs::is_directory(out_)) {
    throw Refusal("{} already exists, and is a file. The last argument is OUT, a new folder",
                  shown);
  }

  for (fs::path above = out_.parent_path(); !fs::exists(above); above = above.parent_path()) {
    made_above_.push_back(above);
  }
  const bool is_new = make_folder(out_);
  out_lock_ = claim(out_, shown);
  if (is_new) {
    work_ = out_;
  } else if (!settings.overwrite) {
    throw Refusal(
        "Output directory {} already exists{}. Add --overwrite to replace it, or choose another",
        shown, fs::exists(out_ / kSuccess) ? "" : ", with no finished result in it");
  } else {
    check_replaceable(inputs);
    work_ = out_.parent_path() / fmt::format(".{}.mrscope-new", out_.filename().native());
    fs::remove_all(work_);  // what a killed run left
    make_folder(work_);
    work_lock_ = claim(work_, shown);
  }
  fs::create_directories(scratch_folder());
}

OutputFolder::~OutputFolder() {
  if (!is_settled_ || work_ != out_) {
    std::error_code ignored;
    fs::remove_all(work_, ignored);
    for (const fs::path& above : made_above_) {
      fs::remove(above, ignored);
    }
  }
}

void OutputFolder::check_replaceable(std::span<const InputFile> inputs) const {
  const bool is_marked = fs::exists(out_ / kSuccess) || fs::exists(out_ / kTraceFileName) ||
                         fs::exists(out_ / "_temporary");
  for (const fs::path& entry : list_folder(out_)) {
    const std::string name = entry.filename();
    const bool has_our_name = is_part_file(entry) || name == kSuccess || name == kTraceFileName ||
                              name == kRejectedFileName || name == ".DS_Store";
    const bool is_ours =
        fs::is_directory(entry) ? name == "_temporary" : has_our_name || is_trace_or_report(entry);
    if (!is_ours || (!is_marked && name != kRejectedFileName)) {
      throw Refusal(
          "--overwrite replaces only what mrscope wrote, and {} holds {}. Move that away, or "
          "choose another OUT",
          settings_.output, name);
    }
  }
  for (const InputFile& input : inputs) {
    if (is_inside(input.path, out_)) {
      throw Refusal("--overwrite would delete {}, which is input to this job. Choose another OUT",
                    input.path.native());
    }
  }
  if (is_inside(fs::current_path(), out_)) {
    throw Refusal("--overwrite cannot replace {} from inside it. Go up a folder first",
                  settings_.output);
  }
}

fs::path OutputFolder::scratch_stem(event::OfTask attempt) const {
  return scratch_folder() / attempt_name(attempt);
}

fs::path OutputFolder::part_folder(event::OfTask attempt) const {
  return committed_folder() / "_temporary" / attempt_name(attempt);
}

void OutputFolder::commit_task(event::OfTask attempt, const std::string& part_name) const {
  fs::rename(part_folder(attempt) / part_name, committed_folder() / part_name);
}

void OutputFolder::abort_task(event::OfTask attempt) const {
  std::error_code left_for_the_job_end;
  fs::remove_all(part_folder(attempt), left_for_the_job_end);
  const std::string start = attempt_name(attempt) + '.';
  for (const auto& entry : fs::directory_iterator(scratch_folder(), left_for_the_job_end)) {
    if (entry.path().filename().native().starts_with(start)) {
      fs::remove(entry, left_for_the_job_end);
    }
  }
}

void OutputFolder::discard_parts() const {
  for (const fs::path& entry : list_folder(work_)) {
    if (entry.filename() != kTraceFileName && entry.filename() != kRejectedFileName) {
      fs::remove_all(entry);
    }
  }
}

fs::path OutputFolder::commit() {
  if (fs::exists(committed_folder())) {
    for (const fs::path& entry : list_folder(committed_folder())) {
      if (is_part_file(entry)) {
        fs::rename(entry, work_ / entry.filename());
      }
    }
  }
  fs::remove_all(temporary());
  // Moving the trace to another disk can fail, so it comes while the job still may.
  fs::path trace = place_trace(settings_.trace);
  write_file(work_ / kSuccess, "");
  if (replaces()) {
    // The earlier result is about to go, so the new one must outlast a power cut.
    for (const fs::path& entry : list_folder(work_)) {
      sync_path(entry);
    }
    swap_folders(work_, out_);
  }
  is_settled_ = true;
  return trace;
}

fs::path OutputFolder::abort() {
  is_settled_ = true;
  // An earlier result stays exactly as it was, so this run's trace goes beside it.
  const bool goes_beside =
      replaces() && (settings_.trace.empty() || is_inside(settings_.trace, out_));
  try {
    return place_trace(goes_beside ? out_.native() + ".failed.mrt" : settings_.trace);
  } catch (const Error&) {
    return {};  // why the job failed matters more than why its trace could not be kept
  }
}

fs::path OutputFolder::place_trace(const fs::path& wanted) const {
  const fs::path written = work_ / kTraceFileName;
  if (!fs::exists(written)) {
    return {};
  }
  if (wanted.empty()) {
    return fs::path(settings_.output) / kTraceFileName;
  }
  const bool is_in_out = is_same_path(fs::absolute(wanted).parent_path(), out_);
  move_file(written, is_in_out ? work_ / wanted.filename() : wanted);
  return wanted;
}

}  // namespace mrscope
