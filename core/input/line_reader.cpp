#include "core/input/line_reader.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/input/encoding.hpp"
#include "core/job/limits.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kBlock = 128 * kKiB;
/// What is read past a split's end in the hope of reaching the end of its last line.
constexpr std::int64_t kOverhang = 512;

}  // namespace

LineReader::LineReader(const InputFile& file, std::int64_t start, std::int64_t length)
    : file_(file),
      stream_(file.readable, file.is_packed(), start),
      start_(start),
      length_(length),
      end_(file.gzip ? INT64_MAX / 2 : start + length),
      buffer_offset_(start) {
  if (start > 0) {
    skip_first_line();
  }
}

void LineReader::skip_first_line() {
  while (buffer_offset_ <= end_ && !at_end_of_file_) {
    read_more();
    if (const std::optional<std::size_t> end = end_of_line(0)) {
      consume(*end);
      return;
    }
    consume(buffer_.size() - 1);  // the last byte may be a CR
  }
}

std::optional<LineBlock> LineReader::next() {
  consume(std::exchange(handed_out_, 0));
  if (buffer_offset_ > end_) {
    return std::nullopt;
  }
  while (handed_out_ == 0) {
    if (at_end_of_file_ && buffer_.empty()) {
      return std::nullopt;
    }
    check_line_length(buffer_.size() - std::min<std::size_t>(buffer_.size(), 1));
    read_more();
    handed_out_ = end_of_line(end_ - buffer_offset_).value_or(end_of_whole_lines());
  }
  const Bytes text = buffer_.view().substr(0, handed_out_);
  if (text.size() > limits::kLineBytes) {
    check_line_length(std::min(text.find_first_of("\r\n"), text.size()));
  }
  if (find_invalid_utf8(text)) {
    file_.check_unchanged();
    refuse_as_not_utf8(file_);
  }
  return LineBlock{buffer_offset_, text};
}

float LineReader::progress() const {
  const auto done = static_cast<float>(stream_.stored_offset() - start_);
  return std::min(1.0F, done / static_cast<float>(std::max<std::int64_t>(length_, 1)));
}

void LineReader::read_more() {
  const std::int64_t held = std::ssize(buffer_);
  const std::int64_t to_split_end = std::max<std::int64_t>(end_ - buffer_offset_ - held, 0);
  // A long line doubles the buffer each time, which keeps the search for its end linear.
  const std::size_t wanted = std::max(std::min(to_split_end + kOverhang, kBlock),
                                      std::min(held, limits::kLineBytes + kOverhang - held));
  at_end_of_file_ = at_end_of_file_ || stream_.read(buffer_, wanted) < wanted;
}

void LineReader::consume(std::size_t bytes) {
  buffer_.drop_front(bytes);
  buffer_offset_ += static_cast<std::int64_t>(bytes);
}

std::optional<std::size_t> LineReader::end_of_line(std::size_t from) const {
  const Bytes text = buffer_.view();
  const std::size_t end = text.find_first_of("\r\n", from);
  // A CR at the very end of the buffer may be the first half of a CRLF.
  if (end == Bytes::npos || text.substr(end) == "\r") {
    return at_end_of_file_ ? std::optional(text.size()) : std::nullopt;
  }
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

std::size_t LineReader::end_of_whole_lines() const {
  const Bytes text = buffer_.view();
  return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n") + 1;
}

void LineReader::check_line_length(std::size_t bytes) const {
  if (bytes > limits::kLineBytes) {
    throw Refusal("{}:{}: this line is longer than the limit of {}. Break it into lines",
                  file_.name, line_number_at(file_, buffer_offset_),
                  format_size(limits::kLineBytes));
  }
}

}  // namespace mrscope
