#pragma once

#include <optional>
#include <string>

#include "core/table/cell.hpp"

namespace mrscope {

/// Prints cells to stdout, one a line: as the HBase shell does into a pipe, or as JSON or CSV.
class CellPrinter {
 public:
  enum class Shows : std::uint8_t { kRows, kOneRow };  // the shell's scan and get

  /// `format` is shell, jsonl or csv.
  CellPrinter(std::string_view format, Shows shows, bool is_readable);

  void print(const Cell& cell);
  void finish(std::int64_t rows);

 private:
  enum class Format : std::uint8_t { kScan, kGet, kJson, kCsv };

  const std::string& date_time(std::int64_t timestamp);

  Format format_;
  bool is_readable_;
  std::string pending_;
  // One load gives all its cells one timestamp, so its text is kept.
  std::optional<std::int64_t> last_timestamp_;
  std::string last_date_time_;
};

/// "3 row(s)"
std::string shell_footer(std::int64_t rows);

}  // namespace mrscope
