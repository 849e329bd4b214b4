#include "core/jobs/reading.hpp"

#include <fmt/format.h>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {
namespace {

using Problem = std::unexpected<std::string>;

/// Takes one cell and its separator off `line`. Inside quotes, "" stands for one quote.
void take_cell(Text& line, char separator, std::string& cell) {
  cell.clear();
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  while (line.starts_with('"')) {
    const std::size_t close = std::min(line.find('"', 1), line.size());
    cell += line.substr(1, close - 1);
    line.remove_prefix(std::min(close + 1, line.size()));
    if (line.starts_with('"')) {
      cell += '"';
    }
  }
  const std::size_t end = std::min(line.find(separator), line.size());
  cell += trimmed(line.substr(0, end));
  line.remove_prefix(std::min(end + 1, line.size()));
}

}  // namespace

std::expected<ReadingParser::Parsed, std::string> ReadingParser::parse(Text line) {
  constexpr Text kNoContent = ",;\t \"";
  if (line.find_first_not_of(kNoContent) == Text::npos) {
    return Problem("");
  }
  // A year holds no separator, so the first one on the line is the one in use.
  const std::size_t first = line.find_first_of(",;\t");
  const char separator = first == Text::npos ? ',' : line[first];
  for (std::string& cell : cells_) {
    take_cell(line, separator, cell);
  }
  auto& [year_text, station, degrees_text] = cells_;
  if (station.empty() || degrees_text.empty()) {
    return Problem("fewer than the three fields year, station and degrees");
  }
  if (line.find_first_not_of(kNoContent) != Text::npos) {
    return Problem("more than the three fields year, station and degrees");
  }
  if (year_text.ends_with(".0") || year_text.ends_with(",0")) {  // from a column of decimals
    year_text.resize(year_text.size() - 2);
  }
  const std::optional<Int> year = parse_number<Int>(year_text);
  if (!year) {
    return Problem(fmt::format(R"(the year "{}" is not a whole number)", shortened(year_text, 40)));
  }
  constexpr Text kTypesetMinus = "−";
  if (degrees_text.starts_with(kTypesetMinus)) {
    degrees_text.replace(0, kTypesetMinus.size(), "-");
  }
  std::ranges::replace(degrees_text, ',', '.');
  const std::optional<Double> degrees = parse_number<Double>(degrees_text);
  if (!degrees) {
    return Problem(
        fmt::format(R"(the degrees "{}" are not a number)", shortened(degrees_text, 40)));
  }
  return Parsed{{*year, *degrees, station}, degrees_text};
}

}  // namespace mrscope
