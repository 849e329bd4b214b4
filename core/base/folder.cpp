#include "core/base/folder.hpp"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/base/error.hpp"

namespace mrscope {

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "mrscope-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot make a folder in {}. Set TMPDIR to a folder that you can write to",
                fs::temp_directory_path().native());
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code problem;
  const fs::directory_iterator entries(folder, problem);
  if (problem) {
    throw Refusal("cannot read {}: {}", folder.native(), problem.message());
  }
  std::vector<fs::path> paths(begin(entries), end(entries));
  std::ranges::sort(paths, {}, &fs::path::native);
  return paths;
}

std::vector<fs::path> match_pattern(const std::string& pattern) {
  glob_t matches{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &matches);
  std::vector<fs::path> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  std::ranges::sort(paths, {}, &fs::path::native);
  return paths;
}

bool is_hidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('_') || name.starts_with('.');
}

void swap_folders(const fs::path& a, const fs::path& b) {
#ifdef RENAME_EXCHANGE
  if (renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0) {
    return;
  }
#endif
  const fs::path aside = b.native() + ".earlier";
  fs::rename(b, aside);
  fs::rename(a, b);
  fs::rename(aside, a);
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  std::error_code unreachable;
  const fs::path way = fs::weakly_canonical(fs::absolute(path), unreachable)
                           .lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  return !way.empty() && *way.begin() != "..";
}

}  // namespace mrscope
