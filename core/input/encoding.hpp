// Jobs see UTF-8 only. Any other file is converted before it is split, so that it gives the same
// splits, counters and output as the same text saved as UTF-8.
#pragma once

#include <atomic>
#include <string>

#include "core/input/listing.hpp"

namespace mrscope {

/// A name that ICU does not know is a Refusal.
void check_encoding_name(const std::string& encoding);

/// Leaves a UTF-8 file alone. Any other file, and a pipe, is written to `copy` and read from there.
/// A byte-order mark says what a file is; without one, `encoding` does.
void convert_to_utf8(InputFile& file, const std::string& encoding, const fs::path& copy,
                     const std::atomic<bool>& stop);

/// A small file that people write, such as a scenario, as UTF-8.
std::string read_text_file(const fs::path& path);

/// Refuses a file that was found not to be UTF-8, naming the first line that is not.
[[noreturn]] void refuse_as_not_utf8(const InputFile& file);

/// The number, from 1, of the line that holds the byte at `offset` of the file's text.
std::int64_t line_number_at(const InputFile& file, std::int64_t offset);

}  // namespace mrscope
