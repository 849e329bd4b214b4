#include "core/table/table_writer.hpp"

#include <ranges>
#include <set>

#include "core/base/durable.hpp"
#include "core/base/numbers.hpp"
#include "core/table/hfile_writer.hpp"

namespace mrscope {
namespace {

using event::TableAction;

/// When all memstores together pass this, the largest is flushed though it is not full.
constexpr std::int64_t kAllMemstoreBytes = 256 * kMiB;

}  // namespace

TableWriter::TableWriter(fs::path folder, TableThresholds thresholds)
    : Table(std::move(folder)), thresholds_(thresholds), first_unsaved_(manifest_.next_number) {
  remove_unused(0);  // what a killed writer left
  for (const Memstore& memstore : memstores_) {
    memstore_bytes_ += memstore.bytes();
  }
}

TableWriter::TableWriter(fs::path folder, TableThresholds thresholds, Manifest manifest)
    : Table(std::move(folder), std::move(manifest)), thresholds_(thresholds), is_held_(true) {
  // The table that this replaces keeps its files until then, so ours take other numbers.
  for (const auto& [path, number] : files_on_disk()) {
    manifest_.next_number = std::max(manifest_.next_number, number + 1);
  }
  first_unsaved_ = manifest_.next_number;
}

TableWriter::~TableWriter() {
  std::error_code ignored;
  if (!fs::exists(folder_ / kManifestName, ignored) && !ignored) {
    fs::remove_all(folder_, ignored);
    return;
  }
  for (const auto& [path, number] : files_on_disk()) {
    if (number >= first_unsaved_) {
      fs::remove(path, ignored);
    }
  }
  fs::remove(replacement_of(folder_ / kManifestName), ignored);
}

void TableWriter::put(Bytes row, Bytes put, std::int64_t timestamp) {
  const PutSize size = check_put(row, put, manifest_.families);
  if (!log_) {
    start_log();
  }
  const Edit edit{++manifest_.last_sequence, timestamp, row, put};
  const std::int64_t log_bytes = log_->append(edit);

  std::size_t region = manifest_.region_of(row);
  memstores_[region].add(edit, size);
  memstore_bytes_ += size.bytes;
  note_timestamp(timestamp);
  if (watcher_) {
    watcher_({.action = TableAction::kPut,
              .region = manifest_.regions[region].id,
              .row = row,
              .puts = 1,
              .cells = size.cells,
              .bytes = log_bytes,
              .memstore_bytes = memstores_[region].bytes()});
  }

  if (memstores_[region].bytes() < thresholds_.flush_bytes) {
    if (memstore_bytes_ < std::max(kAllMemstoreBytes, thresholds_.flush_bytes)) {
      return;
    }
    region = std::ranges::max_element(memstores_, {}, &Memstore::bytes) - memstores_.begin();
  }
  flush(region);
  tidy(region);
  save();
}

void TableWriter::start_log() {
  const std::int64_t number = manifest_.next_number++;
  fs::create_directories(log_path(number).parent_path());
  log_.emplace(log_path(number));
  manifest_.logs.push_back(number);
  save();
}

void TableWriter::end_log() {
  if (log_) {
    log_->flush();
    log_.reset();
    last_sequence_in_log_[manifest_.logs.back()] = manifest_.last_sequence;
  }
}

void TableWriter::flush(std::size_t region) {
  Memstore& memstore = memstores_[region];
  if (memstore.empty()) {
    return;
  }
  end_log();  // the next Put starts a new one, so that this one can go some day
  const std::vector<StoreFile> made = write_files(*memstore.cells(), VersionFilter::Markers::kKeep);
  Region& flushed = manifest_.regions[region];
  flushed.files.append_range(made);
  flushed.flushed_sequence = manifest_.last_sequence;
  for (const StoreFile& file : made) {
    report(TableAction::kFlush, flushed, {&file, 1},
           {.puts = memstore.puts(), .memstore_bytes = memstore.bytes()});
  }
  memstore_bytes_ -= memstore.bytes();
  memstore = Memstore();
}

void TableWriter::flush_all() {
  for (std::size_t region = 0; region < memstores_.size(); ++region) {
    flush(region);
  }
  tidy_all();
}

std::vector<StoreFile> TableWriter::write_files(RunSource& cells, VersionFilter::Markers markers) {
  std::vector<std::pair<std::string, std::int64_t>> started;
  FamilyWriters writers(
      [&](Bytes family) {
        return file_path(family, started.emplace_back(family, manifest_.next_number++).second);
      },
      thresholds_.hfile_block_bytes,
      {{"MAX_SEQ_ID_KEY", hfile::big_endian(manifest_.last_sequence)}});
  VersionFilter filter(manifest_.families, markers);
  for (Run run; cells.next(run);) {
    if (filter.keeps(run.key)) {
      writers.add(Cell::read(run.key, run.value));
    }
  }
  writers.finish();
  std::vector<StoreFile> made;
  for (const auto& [family, number] : started) {
    made.push_back(describe(family, number));
  }
  return made;
}

StoreFile TableWriter::describe(Bytes family, std::int64_t number) const {
  const HFile file(file_path(family, number));
  return {std::string(family),    number,           file.size(),
          file.trailer().cells,   file.first_row(), file.last_row(),
          file.trailer_checksum()};
}

void TableWriter::report(TableAction action, const Region& region, std::span<const StoreFile> made,
                         event::TableStep step) const {
  step.action = action;
  step.region = region.id;
  for (const StoreFile& file : made) {
    step.outputs.push_back(file.number);
    step.cells += file.cells;
    step.bytes += file.bytes;
  }
  if (watcher_) {
    watcher_(step);
  }
}

std::int64_t TableWriter::next_timestamp() const {
  return std::max(unix_milliseconds(), manifest_.last_timestamp + 1);
}

void TableWriter::note_timestamp(std::int64_t timestamp) {
  manifest_.last_timestamp = std::max(manifest_.last_timestamp, timestamp);
}

void TableWriter::commit() {
  is_held_ = false;
  save();
}

void TableWriter::save() {
  const std::int64_t oldest_unflushed =
      std::ranges::min(memstores_ | std::views::transform(&Memstore::first_sequence));
  const std::int64_t open_log = log_ ? manifest_.logs.back() : -1;
  std::erase_if(manifest_.logs, [&](std::int64_t log) {
    return log != open_log && last_sequence_in_log_[log] < oldest_unflushed;
  });
  if (is_held_) {
    remove_unused(first_unsaved_);
    return;
  }

  // All that the new manifest names must be on the disk before it is.
  if (log_) {
    log_->flush();
  }
  fs::create_directories(folder_);
  std::set<fs::path> folders{folder_, folder_.parent_path()};
  for (const auto& [path, number] : used_files()) {
    if (number >= first_unsaved_) {
      folders.insert({path.parent_path(), path.parent_path().parent_path()});
    }
    if (number >= first_unsaved_ || path == log_path(number)) {
      sync_path(path);
    }
  }
  std::ranges::for_each(folders, sync_path);
  replace_file_durably(folder_ / kManifestName, manifest_.bytes());
  first_unsaved_ = manifest_.next_number;
  sync_path(folder_);
  remove_unused(0);
}

void TableWriter::remove_unused(std::int64_t first_number) const {
  const auto used = used_files();
  for (const auto& [path, number] : files_on_disk()) {
    if (number >= first_number && !used.contains(path)) {
      std::error_code left_for_next_time;
      fs::remove(path, left_for_next_time);
    }
  }
}

std::map<fs::path, std::int64_t> TableWriter::used_files() const {
  std::map<fs::path, std::int64_t> used;
  for (const Region& region : manifest_.regions) {
    for (const StoreFile& file : region.files) {
      used[path_of(file)] = file.number;
    }
  }
  for (const std::int64_t log : manifest_.logs) {
    used[log_path(log)] = log;
  }
  return used;
}

std::map<fs::path, std::int64_t> TableWriter::files_on_disk() const {
  std::map<fs::path, std::int64_t> found;
  std::error_code unreadable;  // this only finds rubbish to remove, also in a destructor
  for (fs::recursive_directory_iterator entry(folder_, unreadable); entry != end(entry);
       entry.increment(unreadable)) {
    const auto number = parse_number<std::int64_t>(entry->path().filename().native());
    if (number && entry->is_regular_file(unreadable)) {
      found[entry->path()] = *number;
    }
  }
  return found;
}

}  // namespace mrscope
