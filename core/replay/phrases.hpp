// The pieces that the narration, `why` and the views all put their sentences together from.
#pragma once

#include "core/replay/task_records.hpp"
#include "core/replay/words.hpp"

namespace mrscope {

/// "map 2", "reducer 0"
std::string task_name(TaskId task, const Words& words);

/// For a sentence that opens with such a name.
std::string capitalised(std::string sentence);

/// A key or line, short enough for a sentence, in quotes, with invisible characters spelt out.
std::string in_quotes(std::string_view text, std::size_t characters = 32);

/// Printed fields, with spaces in place of the TABs between them.
std::string fields_text(std::string_view text);

/// A record's key: quoted text, or the fields of a composite key in brackets.
std::string key_text(const event::Record& record);

/// "[2, 3]", or "[1, 1, 1, … ×500]" when `records` are too many or only the first of `total`.
std::string values_text(Records records, std::int64_t total = 0, std::size_t most = 6);

/// How many records these stand for.
std::int64_t total_copies(Records records);

/// "3 lines", or in a table job "3 Puts".
std::string outputs_text(const Trace& trace, std::int64_t outputs, const Words& words);

/// The line of the part file that an output record is.
std::string output_line(const event::Record& record);

/// Why an emitted record goes to its reducer, with the arithmetic.
std::string partition_reason(const event::Job& job, const event::Record& emitted,
                             const Words& words);

}  // namespace mrscope
