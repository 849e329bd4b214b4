// Bulk load: the cells are sorted and written already, so they pass no log and no memstore.
#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/table/hfile_writer.hpp"
#include "core/table/table_writer.hpp"

namespace mrscope {
namespace {

using event::TableAction;

/// Reads a file of someone else's from end to end. False if its cells name no family, as those of
/// HFiles that were not written for a table do.
bool has_own_family(const HFile& file, const std::string& family) {
  const HFile::Totals totals = file.verify();
  if (!totals.is_in_table_order) {
    throw Refusal("the cells of {} are not sorted as a table's are, so it cannot be loaded",
                  file.path().native());
  }
  const std::vector<std::string>& found = totals.families;
  if (found == std::vector<std::string>{""}) {
    return false;
  }
  for (const std::string& other : found) {
    if (other != family) {
      throw Refusal("{} has cells of the column family \"{}\", but lies in the folder of \"{}\"",
                    file.path().native(), shortened(other, 60), family);
    }
  }
  return true;
}

}  // namespace

std::vector<BulkFile> find_bulk_files(const fs::path& folder) {
  std::vector<BulkFile> files;
  for (const fs::path& family : list_folder(folder)) {
    if (is_hidden(family)) {
      continue;
    }
    if (!fs::is_directory(family)) {
      throw Refusal("{} lies in no family's folder. Lay HFiles out as {}/FAMILY/FILE",
                    family.native(), folder.native());
    }
    for (const fs::path& file : list_folder(family)) {
      if (!is_hidden(file)) {
        files.push_back({family.filename(), file});
      }
    }
  }
  return files;
}

void TableWriter::bulk_load(const BulkFile& bulk) {
  const std::string& family = family_named(manifest_.families, bulk.family).name;
  const HFile file(bulk.path);
  const bool can_stay_as_it_is = bulk.is_ours || has_own_family(file, family);
  if (file.trailer().cells == 0) {
    return;
  }
  hold();
  const std::size_t first = manifest_.region_of(file.first_row());
  const std::size_t last = manifest_.region_of(file.last_row());
  const bool fits = first == last && can_stay_as_it_is;
  for (std::size_t at = first; at <= last; ++at) {
    flush(at);  // earlier Puts must rank below the new file
    Region& region = manifest_.regions[at];
    const std::int64_t number = manifest_.next_number++;
    const fs::path place = file_path(family, number);
    fs::create_directories(place.parent_path());
    if (fits && bulk.is_ours) {
      fs::rename(bulk.path, place);
    } else if (fits) {
      File::create(place).append_from(File::open(bulk.path), 0, file.size());
    } else {
      // A file belongs to one region, so one that straddles several is rewritten in pieces.
      FamilyWriters piece([&](Bytes /*family*/) { return fs::path(place); },
                          thresholds_.hfile_block_bytes);
      const std::unique_ptr<RunSource> cells = file.cells(region.rows);
      for (Run run; cells->next(run);) {
        Cell cell = Cell::read(run.key, run.value);
        cell.family = family;
        piece.add(cell);
      }
      if (piece.finish() == 0) {
        continue;
      }
    }
    const StoreFile& loaded = region.files.emplace_back(describe(family, number));
    report(fits ? TableAction::kLoad : TableAction::kLoadPiece, region, {&loaded, 1},
           {.row = loaded.first_row});
  }
}

}  // namespace mrscope
