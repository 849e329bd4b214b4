#pragma once

#include "core/table/table.hpp"

namespace mrscope {

/// What `table describe` prints.
std::string describe_table(std::string_view name, const Table& table);

/// What `table inspect` prints, once it has read and checked all of the file.
std::string inspect_hfile(const fs::path& path);

/// UTF-8 text in quotes, as JSON has it.
std::string json_string(std::string_view text);

}  // namespace mrscope
