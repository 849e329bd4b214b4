#include "core/cli/cell_printer.hpp"

#include <fmt/format.h>

#include "core/base/binary_text.hpp"
#include "core/base/local_time.hpp"
#include "core/base/text.hpp"
#include "core/cli/command_line.hpp"
#include "core/cli/table_reports.hpp"

namespace mrscope {

CellPrinter::CellPrinter(std::string_view format, Shows shows, bool is_readable)
    : is_readable_(is_readable) {
  if (format == "jsonl") {
    format_ = Format::kJson;
  } else if (format == "csv") {
    format_ = Format::kCsv;
    pending_ = "row,column,timestamp,value\n";
  } else {
    format_ = shows == Shows::kRows ? Format::kScan : Format::kGet;
    pending_ = shows == Shows::kRows ? "ROW  COLUMN+CELL\n" : "COLUMN  CELL\n";
  }
}

void CellPrinter::print(const Cell& cell) {
  constexpr std::size_t kWriteBlock = 64 * kKiB;
  const auto name = is_readable_ ? printable : to_string_binary;
  const std::string row = name(cell.row);
  const std::string column = name(cell.family) + ':' + name(cell.qualifier);
  const std::string value = (is_readable_ ? readable_value : to_string_binary)(cell.value);
  const auto out = std::back_inserter(pending_);
  switch (format_) {
    case Format::kScan:
      fmt::format_to(out, " {} column={}, timestamp={}, value={}\n", row, column,
                     date_time(cell.timestamp), value);
      break;
    case Format::kGet:
      fmt::format_to(out, " {} timestamp={}, value={}\n", column, date_time(cell.timestamp), value);
      break;
    case Format::kJson:
      fmt::format_to(out, "{{\"row\":{},\"column\":{},\"timestamp\":{},\"value\":{}}}\n",
                     json_string(row), json_string(column), cell.timestamp, json_string(value));
      break;
    case Format::kCsv:
      fmt::format_to(out, "{},{},{},{}\n", csv_field(row), csv_field(column), cell.timestamp,
                     csv_field(value));
      break;
  }
  if (pending_.size() >= kWriteBlock) {
    print_result(pending_);
    pending_.clear();
  }
}

void CellPrinter::finish(std::int64_t rows) {
  const bool is_shell = format_ == Format::kScan || format_ == Format::kGet;
  print_result(pending_ + (is_shell ? shell_footer(rows) : ""));
}

const std::string& CellPrinter::date_time(std::int64_t timestamp) {
  if (std::exchange(last_timestamp_, timestamp) != timestamp) {
    last_date_time_ = local_date_time(timestamp);
  }
  return last_date_time_;
}

std::string shell_footer(std::int64_t rows) { return fmt::format("{} row(s)\n", rows); }

}  // namespace mrscope
