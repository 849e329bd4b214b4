// The rows that a run wrote, the lines behind them, and the lines that became no row.
#pragma once

#include "core/replay/lineage.hpp"

namespace mrscope {

/// A row that a reducer emitted, in a detailed trace.
struct TableRow {
  const event::Record* put = nullptr;
  /// How many table steps have happened once it is in the table.
  std::int64_t arrives_after = INT64_MAX;
};

/// In key order. Empty unless the trace is detailed.
std::vector<TableRow> table_rows(const Replay& replay);

/// A Put's columns, each with its value as `table scan --readable` shows it.
std::vector<std::pair<std::string_view, std::string_view>> cells_of(const event::Record& put);

/// The key of the reduce call that made a Put step's row, if the trace has it.
std::optional<std::string> key_of_put(const Replay& replay, const event::TableStep& step);

struct SourceLine {
  std::string place;  // FILE:LINE
  const event::Line* line = nullptr;
};

/// The lines behind one of the rows that a key's call wrote, by file and offset. A call that writes
/// a row for each of its lines, as the movie jobs do, writes them in that order; from any other,
/// a row comes from all its lines.
std::vector<SourceLine> sources_of_row(const Replay& replay, const Lineage& lineage,
                                       std::size_t row);

/// By file and offset. Empty unless the trace is detailed.
std::vector<SourceLine> rejected_lines(const Replay& replay);

struct Collision {
  std::string key;
  std::int64_t reducer = 0;
  std::int64_t values = 0;
};

/// The row keys that several lines share, for a job that counts such collisions. A trace without
/// detail knows each reducer's worst few.
std::vector<Collision> collisions(const Replay& replay);

}  // namespace mrscope
