#include "core/input/listing.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/limits.hpp"

namespace mrscope {
namespace {

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 10;
  return fmt::format(
      "{}{}", fmt::join(names | std::views::take(kShown), ", "),
      names.size() > kShown ? fmt::format(" and {} more", names.size() - kShown) : "");
}

class Lister {
 public:
  explicit Lister(bool recursive) : recursive_(recursive) {}

  void add_argument(const std::string& argument) {
    std::error_code unreachable;
    if (fs::exists(argument, unreachable)) {
      add(argument);
      return;
    }
    if (unreachable == std::errc::permission_denied) {
      throw Refusal("cannot read {}: {}", argument, unreachable.message());
    }
    if (argument.starts_with("file:/")) {
      add_argument(argument.substr(argument.starts_with("file://") ? 7 : 5));
      return;
    }
    if (argument.contains("://")) {
      throw Refusal(
          "{} is not on this computer, and `run` reads local files only. Copy it here with `hadoop "
          "fs -get`, or run the job on the cluster with `mrscope submit`",
          argument);
    }
    const std::vector<fs::path> matches = match_pattern(argument);
    if (matches.empty()) {
      throw Refusal("Input path does not exist: {}", argument);
    }
    for (const fs::path& match : matches) {
      if (!skips(match)) {
        add(match);
      }
    }
  }

  Listing finish() {
    if (!hidden_.empty()) {
      listing_.notes.push_back(fmt::format(
          "skipped, as Hadoop skips names that start with _ or . : {}", first_few(hidden_)));
    }
    if (!empty_.empty()) {
      listing_.notes.push_back(
          fmt::format("empty, so there is nothing to read in: {}", first_few(empty_)));
    }
    return std::move(listing_);
  }

 private:
  bool skips(const fs::path& path) {
    if (is_hidden(path)) {
      hidden_.push_back(path);
    }
    return is_hidden(path);
  }

  void add(const fs::path& path) {
    if (fs::is_directory(path)) {
      add_folder(path);
      return;
    }
    if (listing_.files.size() == limits::kMaps) {
      throw Refusal("each input file takes a map, and the limit is {} maps. Join small files",
                    format_count(limits::kMaps));
    }
    std::string extension;
    to_lower_case(path.extension().native(), extension);
    InputFile file{.path = path, .readable = path, .gzip = extension == ".gz"};
    if (!fs::is_other(path)) {
      file.stamp = FileStamp::of(path);
      file.size = File::open(path).size();
      if (file.size == 0) {
        empty_.push_back(path);
      }
    }
    listing_.files.push_back(std::move(file));
  }

  void add_folder(const fs::path& folder) {
    const fs::path real = fs::canonical(folder);
    if (!open_folders_.insert(real).second) {
      throw Refusal("{} links back to a folder that holds it. Remove the link", folder.native());
    }
    const std::size_t files_before = listing_.files.size();
    for (const fs::path& entry : list_folder(folder)) {
      if (skips(entry)) {
        continue;
      }
      if (fs::is_directory(entry) && !recursive_) {
        throw Refusal("{} is a folder inside the input. Add --recursive to read it too",
                      entry.native());
      }
      if (fs::is_other(entry)) {
        throw Refusal("{} is no ordinary file. Move it out of the input", entry.native());
      }
      add(entry);
    }
    if (listing_.files.size() == files_before) {
      empty_.push_back(folder);
    }
    open_folders_.erase(real);
  }

  bool recursive_;
  Listing listing_;
  std::vector<std::string> hidden_;
  std::vector<std::string> empty_;
  std::set<fs::path> open_folders_;
};

}  // namespace

void InputFile::check_unchanged() const {
  // A pipe was copied before the job began, and has no stamp.
  if (stamp != FileStamp() && stamp != FileStamp::of(path)) {
    throw Error("{} changed while the job was reading it. Run again once nothing writes to it",
                name);
  }
}

Listing list_inputs(const std::vector<std::string>& paths, bool recursive) {
  Lister lister(recursive);
  for (const std::string& path : paths) {
    lister.add_argument(path);
  }
  return lister.finish();
}

}  // namespace mrscope
