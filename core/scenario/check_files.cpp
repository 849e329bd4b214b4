// Finding the scenarios and the submissions that a check is about.
#include <algorithm>

#include "core/base/error.hpp"
#include "core/scenario/check.hpp"

namespace mrscope {
namespace {

using Extensions = std::array<std::string_view, 2>;

void add_files(const fs::path& path, const Extensions& extensions, std::vector<fs::path>& found) {
  for (const fs::path& entry : list_folder(path)) {
    if (entry.filename().native().starts_with('.')) {
      continue;
    }
    if (fs::is_directory(entry) && !fs::is_symlink(entry)) {
      add_files(entry, extensions, found);
    } else if (std::ranges::contains(extensions, entry.extension().native())) {
      found.push_back(entry);
    }
  }
}

std::vector<fs::path> find_files(std::span<const std::string> paths, const Extensions& extensions,
                                 std::string_view what) {
  std::vector<fs::path> found;
  for (const std::string& path : paths) {
    const std::size_t before = found.size();
    if (fs::is_directory(path)) {
      add_files(path, extensions, found);
    } else if (fs::exists(path)) {
      found.emplace_back(path);
    }
    if (found.size() == before) {
      throw Refusal("there is no {} (a {} file) at {}", what, extensions.front(), path);
    }
  }
  return found;
}

/// A module with no mapper, which a file beside it imports.
bool is_helper(const fs::path& file, std::span<const fs::path> all) {
  const auto imports_it = [&](const fs::path& other) {
    if (other == file || other.parent_path() != file.parent_path()) {
      return false;
    }
    const std::string source = read_file(other, kMiB);
    return source.contains("import " + file.stem().native()) ||
           source.contains("from " + file.stem().native() + " import");
  };
  return !read_file(file, kMiB).contains("def map") && std::ranges::any_of(all, imports_it);
}

}  // namespace

std::vector<fs::path> find_scenarios(std::span<const std::string> paths) {
  return find_files(paths, {".toml", ".TOML"}, "scenario");
}

Submissions find_submissions(std::span<const std::string> paths) {
  const std::vector<fs::path> files = find_files(paths, {".py", ".PY"}, "job file");
  Submissions found;
  for (const fs::path& file : files) {
    if (is_helper(file, files)) {
      found.notes.push_back(
          fmt::format("{} is not marked: it is a module that another file imports", file.native()));
    } else {
      found.files.push_back(file);
    }
  }
  for (const fs::path folder : paths) {
    for (const fs::path& entry :
         fs::is_directory(folder) ? list_folder(folder) : std::vector<fs::path>()) {
      const auto is_in_it = [&](const fs::path& file) {
        return file == entry || file.native().starts_with((entry / "").native());
      };
      if (!is_hidden(entry) && std::ranges::none_of(files, is_in_it)) {
        found.notes.push_back(
            fmt::format("{} is not marked: there is no .py file there", entry.native()));
      }
    }
  }
  return found;
}

}  // namespace mrscope
