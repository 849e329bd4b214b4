// Making files outlast a power cut.
#pragma once

#include "core/base/file.hpp"

namespace mrscope {

/// Returns once a file's contents, or the names in a folder, are on the disk.
void sync_path(const fs::path& path);

/// Gives a file new contents in one step: whoever reads it sees all of the old or all of the new.
/// Sync its folder afterwards.
void replace_file_durably(const fs::path& path, Bytes contents);
/// What replace_file_durably() writes first, and what a kill may leave behind.
fs::path replacement_of(const fs::path& path);

/// Asks the disk to start on what a file holds so far, so that a later sync has little to wait for.
/// What the disk has already is dropped from memory, so a large file keeps reusing the same pages.
void start_writeback(const fs::path& path);

}  // namespace mrscope
