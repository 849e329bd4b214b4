#include "core/table/store.hpp"

#include <fmt/ranges.h>

#include "core/base/durable.hpp"
#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {
namespace {

constexpr std::string_view kFormatFile = "format";
constexpr std::string_view kFormatWords = "mrscope store ";
constexpr std::int64_t kFormat = 1;

std::vector<fs::path> list_if_there(const fs::path& folder) {
  return fs::exists(folder) ? list_folder(folder) : std::vector<fs::path>();
}

/// Also if all that it has is the start of a store, from a process that was killed.
bool is_unused(const fs::path& folder) {
  return std::ranges::all_of(list_folder(folder), [&](const fs::path& entry) {
    return entry == replacement_of(folder / kFormatFile);
  });
}

}  // namespace

Store::Store(fs::path folder, Access access) : folder_(std::move(folder)) {
  if (folder_.empty() || folder_.native().contains("://")) {
    throw Refusal("a store is a folder on this computer, not \"{}\"", folder_.native());
  }
  std::error_code problem;
  made_folder_ = access == Access::kCreate && fs::create_directories(folder_, problem);
  if (!fs::is_directory(folder_)) {
    throw Refusal("{} {}. A store is the folder that a table job was given as OUT",
                  folder_.native(),
                  fs::exists(folder_) ? "is a file"
                  : problem           ? "cannot be made: " + problem.message()
                                      : "does not exist");
  }
  if (access != Access::kRead && !lock_.emplace(File::open(folder_)).try_lock()) {
    throw Refusal("another mrscope is writing to {}. Wait for it, or choose another store",
                  folder_.native());
  }
  if (!is_unused(folder_)) {
    check_format();
  } else if (access == Access::kCreate) {
    create();
  }
  if (lock_) {
    for (const fs::path& run : list_if_there(folder_ / "runs")) {
      fs::remove_all(run / "_temporary", problem);  // of a run that was killed
    }
  }
}

Store::~Store() {
  if (!made_store_) {
    return;
  }
  std::error_code not_empty;
  fs::remove(folder_ / "runs", not_empty);
  fs::remove(folder_ / "tables", not_empty);
  if (!fs::exists(folder_ / "runs") && !fs::exists(folder_ / "tables")) {
    fs::remove(folder_ / kFormatFile, not_empty);
    if (made_folder_) {
      fs::remove(folder_, not_empty);
    }
  }
}

void Store::create() {
  replace_file_durably(folder_ / kFormatFile, fmt::format("{}{}\n", kFormatWords, kFormat));
  made_store_ = true;
  fs::create_directory(folder_ / "tables");
  sync_path(folder_);
}

void Store::check_format() const {
  const fs::path path = folder_ / kFormatFile;
  if (!fs::is_regular_file(path)) {
    throw Refusal("{} is no table store, and holds other files. Name a store, or a new folder",
                  folder_.native());
  }
  const std::string text = read_file(path, 100);
  const auto format = text.starts_with(kFormatWords) && text.ends_with('\n')
                          ? parse_number<std::int64_t>(trimmed(text.substr(kFormatWords.size())))
                          : std::nullopt;
  if (!format) {
    throw Refusal("{} is damaged, or is not mrscope's. It should say \"{}{}\"", path.native(),
                  kFormatWords, kFormat);
  }
  if (format != kFormat) {
    throw Refusal("{} says format {}, and this mrscope reads format {}. Use the one that wrote it",
                  path.native(), *format, kFormat);
  }
}

std::vector<std::string> Store::tables() const {
  std::vector<std::string> names;
  for (const fs::path& table : list_if_there(folder_ / "tables")) {
    if (fs::exists(table / kManifestName)) {
      names.push_back(table.filename());
    }
  }
  return names;
}

bool Store::has(std::string_view table) const {
  return fs::exists(folder_for(table) / kManifestName);
}

fs::path Store::folder_for(std::string_view table) const {
  check_name("table", table);
  return folder_ / "tables" / table;
}

fs::path Store::folder_of(std::string_view table) const {
  if (!has(table)) {
    const std::vector<std::string> names = tables();
    throw Refusal("there is no table {} in {}. It has {}", table, folder_.native(),
                  names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
  }
  return folder_for(table);
}

void Store::drop(std::string_view table) const {
  const fs::path folder = folder_of(table);
  fs::remove(folder / kManifestName);  // with this the table is gone, and the rest is rubbish
  sync_path(folder);
  fs::remove_all(folder);
}

fs::path Store::next_run_folder(std::string_view job) const {
  std::int64_t last = 0;
  for (const fs::path& run : list_if_there(folder_ / "runs")) {
    const std::string name = run.filename();
    last =
        std::max<std::int64_t>(last, parse_number<int>(name.substr(0, name.find('-'))).value_or(0));
  }
  return folder_ / "runs" / fmt::format("{:04}-{}", last + 1, job);
}

}  // namespace mrscope
