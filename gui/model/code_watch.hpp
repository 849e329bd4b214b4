#pragma once

#include "core/scenario/scenario.hpp"

namespace mrscope::gui {

/// Notices when a job's Python file or a lesson is saved, from any editor.
class CodeWatch {
 public:
  /// From now on, the files of this set-up. Code that may not run yet is not watched.
  void watch(const Scenario& setup);
  void watch_files(std::span<const fs::path> files);
  bool has_changed() const;

 private:
  std::vector<std::pair<fs::path, FileStamp>> files_;
};

}  // namespace mrscope::gui
