#pragma once

#include <string>
#include <vector>

#include "core/base/file.hpp"

namespace mrscope {

/// A new folder that only this user can open, removed with all that it holds when this goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

/// What a folder holds, sorted by name, so that no result depends on the file system's order.
std::vector<fs::path> list_folder(const fs::path& folder);

/// The paths that match a shell pattern with `*`, `?`, `[ab]` or `{a,b}`, sorted.
std::vector<fs::path> match_pattern(const std::string& pattern);

/// Hadoop and HBase pass over a name that starts with _ or a dot.
bool is_hidden(const fs::path& path);

/// Gives each folder the other's name, in one step where the file system can.
void swap_folders(const fs::path& a, const fs::path& b);

/// Whether `path` is `folder` or lies below it, once links are followed.
bool is_inside(const fs::path& path, const fs::path& folder);

}  // namespace mrscope
