// The input is a byte of choices, a split size, and a file. However the file is cut, its splits
// together must give the lines that a plain loop over its text finds.
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/input/encoding.hpp"
#include "core/input/line_reader.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

constexpr std::array kEncodings{"", "utf-16le", "gbk", "latin1"};
enum Choice : std::uint8_t { kEncoding = 3, kGzip = 4, kAcrossBlocks = 0xf8 };

using Lines = std::vector<std::pair<std::int64_t, std::string>>;

Lines plain_lines(Bytes text) {
  Lines lines;
  for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    lines.emplace_back(lines.empty() ? 0 : at, text.substr(at, end - at));
    at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

Lines lines_of_splits(const InputFile& file, std::int64_t split_size) {
  Lines lines;
  for (std::int64_t start = 0; start < file.size; start += split_size) {
    LineReader reader(file, start, std::min(split_size, file.size - start));
    while (const std::optional<LineBlock> block = reader.next()) {
      block->each_line([&](Line line) { lines.emplace_back(line.offset, line.text); });
    }
  }
  return lines;
}

void read(Bytes input) {
  constexpr std::int64_t kMostSplits = 12;
  std::string bytes(input);
  bytes.resize(std::max<std::size_t>(bytes.size(), 2));
  const auto choices = static_cast<std::uint8_t>(bytes[0]);
  std::int64_t split_size = static_cast<std::uint8_t>(bytes[1]);
  const std::size_t lead = (choices & kAcrossBlocks) == kAcrossBlocks ? (128 * kKiB) - 8 : 0;
  bytes.replace(0, 2, lead, 'a');

  const fs::path path = scratch_file("input", bytes);
  InputFile file{
      .path = path, .readable = path, .size = std::ssize(bytes), .gzip = (choices & kGzip) != 0};
  convert_to_utf8(file, kEncodings[choices & kEncoding], scratch_file("converted"), false);
  Buffer<char> text;
  for (ByteStream stream(file.readable, file.is_packed()); stream.read(text, 4 * kKiB) > 0;) {
  }
  split_size = file.gzip ? file.size : lead + split_size + 1 + (file.size / kMostSplits);
  const bool is_valid = !find_invalid_utf8(text.view());
  try {
    const Lines lines = lines_of_splits(file, split_size);
    expect(is_valid, "what is not UTF-8 is refused");
    expect(lines == plain_lines(text.view()), "each line is read once, by one split");
  } catch (const Refusal&) {
    expect(!is_valid, "UTF-8 is accepted");
    throw;
  }
}

Seeds seeds() {
  using namespace std::string_literals;
  const std::string text = "to be\r\nor not\rto 中文\n\nbe";
  return {
      "\0\3"s + text,
      "\0\1\xEF\xBB\xBF"s + text,
      "\xf8\5" + text,
      "\0\x40"s + std::string(600, 'a') + "\r\n" + text,
      "\0\2\xff\xfe-\0\r\0\n\0=\0"s,
      "\2\2\xd6\xd0\n\xce\xc4",
      "\4\0"s + read_file(MRSCOPE_SOURCE_DIR "/tests/golden/19-gzip-unsplittable/packed.txt.gz")};
}

}  // namespace

const Target kLines{"lines", read, seeds};

}  // namespace mrscope::fuzz
