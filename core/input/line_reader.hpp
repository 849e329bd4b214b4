// Reading the lines of one split, so that every line of the file is read by exactly one map.
//
// A split skips the line that its first byte lies in, unless that is the start of the file, and
// reads the line that its end lies in to the finish:
//
//   t o _ b e ¶ o r _ n | o t ¶ t o _ b e ¶
//   ------ map 0 -------|-----  --- map 1 --
//
// So a line that starts exactly on an edge belongs to the earlier split.
#pragma once

#include <bit>
#include <optional>

#include "core/base/byte_set.hpp"
#include "core/input/byte_stream.hpp"
#include "core/input/listing.hpp"

namespace mrscope {

struct Line {
  std::int64_t offset = 0;
  Bytes text;  // without its line end
};

/// Whole lines of valid UTF-8, with their line ends: LF, CR or CRLF.
struct LineBlock {
  std::int64_t offset = 0;
  Bytes text;

  void each_line(auto&& visit) const {
    static constexpr ByteSet kLineEnds("\r\n");
    constexpr Bytes kByteOrderMark = "\xEF\xBB\xBF";
    std::size_t start = offset == 0 && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
    std::int64_t line_offset = offset;
    for (std::size_t window = 0; window < text.size(); window += ByteSet::kWindow) {
      for (auto ends = kLineEnds.find_in(text.substr(window)); ends != 0; ends &= ends - 1) {
        const std::size_t end = window + std::countr_zero(ends);
        if (end >= start) {  // else it is the LF of a CRLF
          visit(Line{line_offset, {text.data() + start, end - start}});
          start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
          line_offset = offset + static_cast<std::int64_t>(start);
        }
      }
    }
    if (start < text.size()) {
      visit(Line{line_offset, text.substr(start)});
    }
  }
};

class LineReader {
 public:
  /// A gzip file is read whole, whatever the length.
  LineReader(const InputFile& file, std::int64_t start, std::int64_t length);

  /// Some more of the split's lines, or nothing after its last. They last until the next call.
  /// Bytes that are not UTF-8, and a line past the limit, are a Refusal with the line's number.
  std::optional<LineBlock> next();

  /// From 0 to 1.
  float progress() const;

 private:
  void read_more();
  void consume(std::size_t bytes);
  /// Where in the buffer the line that holds the byte at `from` ends, if it ends in the buffer.
  std::optional<std::size_t> end_of_line(std::size_t from) const;
  std::size_t end_of_whole_lines() const;
  void skip_first_line();
  void check_line_length(std::size_t bytes) const;

  const InputFile& file_;
  ByteStream stream_;
  std::int64_t start_;
  std::int64_t length_;
  std::int64_t end_;

  Buffer<char> buffer_;
  std::int64_t buffer_offset_;  // in the file
  std::size_t handed_out_ = 0;
  bool at_end_of_file_ = false;
};

}  // namespace mrscope
