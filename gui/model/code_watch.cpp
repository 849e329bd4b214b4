#include "gui/model/code_watch.hpp"

#include "core/external/load_job.hpp"

namespace mrscope::gui {

void CodeWatch::watch(const Scenario& setup) {
  std::vector<fs::path> files;
  const auto add = [&](const Scenario& job) {
    if (setup.trusted && is_python_job(job.settings.job) && !job.job_source) {
      files.emplace_back(job.settings.job);
    }
  };
  add(setup);
  std::ranges::for_each(setup.then, add);
  watch_files(files);
}

void CodeWatch::watch_files(std::span<const fs::path> files) {
  files_.clear();
  for (const fs::path& file : files) {
    files_.emplace_back(file, FileStamp::of(file));
  }
}

bool CodeWatch::has_changed() const {
  return std::ranges::any_of(files_, [](const auto& file) {
    // While an editor saves, the file may be missing or empty for a moment.
    const FileStamp now = FileStamp::of(file.first);
    std::error_code unreachable;
    return now != file.second && now.size > 0 && fs::exists(file.first, unreachable);
  });
}

}  // namespace mrscope::gui
