// One line of temperatures: 1950,oslo,-3.5
#pragma once

#include <array>
#include <expected>
#include <string>

#include "core/job/types.hpp"

namespace mrscope {

struct Reading {
  Int year;
  Double degrees;
  Text station;
  auto fields(this auto& self) { return std::tie(self.year, self.degrees, self.station); }
};

class ReadingParser {
 public:
  struct Parsed {
    Reading reading;
    Text degrees_as_written;
  };

  /// The reading, whose text lasts until the next call, or why the line is none. That reason is
  /// empty for a line with nothing in it. Takes the forms that spreadsheets save: quoted fields,
  /// empty columns at the end, TABs, and semicolons with a decimal comma.
  std::expected<Parsed, std::string> parse(Text line);

 private:
  std::array<std::string, 3> cells_;
};

}  // namespace mrscope
