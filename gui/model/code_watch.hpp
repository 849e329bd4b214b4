#pragma once

#include "core/scenario/scenario.hpp"

namespace mrscope::gui {

/// Notices when a job's Python file is saved, from any editor.
class CodeWatch {
 public:
  /// From now on, the files of this set-up. Code that may not run yet is not watched.
  void watch(const Scenario& setup);
  bool has_changed() const;

 private:
  std::vector<std::pair<fs::path, FileStamp>> files_;
};

}  // namespace mrscope::gui
