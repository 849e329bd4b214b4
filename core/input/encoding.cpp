#include "core/input/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/input/byte_stream.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kBlock = 256 * kKiB;
constexpr std::size_t kHead = 256;

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status) != 0) {
    throw Refusal(
        "there is no encoding \"{}\". Common ones are utf-8, gbk, big5, shift_jis, "
        "windows-1252 and utf-16le",
        shortened(encoding, 60));
  }
  // What is called Latin-1 mostly comes from Windows, which has its quotes and dashes where Latin-1
  // has control characters. Browsers read it so too.
  if (ucnv_getType(converter.getAlias()) == UCNV_LATIN_1) {
    return open_converter("windows-1252");
  }
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  return converter;
}

/// Counts lines in text that comes in pieces.
struct LineCounter {
  void add(Bytes text) {
    for (const char byte : text) {
      line += static_cast<int>(byte == '\r' || (byte == '\n' && last != '\r'));
      last = byte;
    }
  }

  std::int64_t line = 1;
  char last = 0;
};

/// Refuses a file that is known by its first bytes to be no text at all.
void refuse_other_formats(const fs::path& path, Bytes head) {
  constexpr auto kFormats = std::to_array<std::pair<Bytes, Bytes>>({
      {"\x1f\x8b", "gzip. End its name with .gz"},
      {"PK\x03\x04", "a zip, Word or Excel file. Unpack it, or save it as plain text"},
      {"\xd0\xcf\x11\xe0", "a Word or Excel file. Save it as plain text"},
      {"%PDF-", "a PDF. Save its text as plain text"},
      {"BZh91AY", "bzip2. Unpack it, or pack it with gzip"},
      {"\xfd\x37zXZ", "xz. Unpack it, or pack it with gzip"},
  });
  for (const auto& [signature, advice] : kFormats) {
    if (head.starts_with(signature)) {
      throw Refusal("{}:1: this is not UTF-8 text, and --encoding will not help: it looks like {}",
                    path.native(), advice);
    }
  }
}

void convert(const InputFile& file, ByteStream& stream, Buffer<char>& block,
             const std::string& encoding, File& out, const std::atomic<bool>& stop) {
  const auto from = open_converter(encoding);
  const auto to = open_converter("UTF-8");
  std::array<UChar, 4096> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  Buffer<char> converted(kBlock);
  LineCounter lines;
  for (bool at_end = false; !at_end && !stop; block.clear()) {
    at_end = stream.read(block, kBlock) < kBlock;
    const char* source = block.data();
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
      status = U_ZERO_ERROR;
      char* target = converted.data();
      ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + kBlock, &source, block.end(),
                     pivot.data(), &pivot_read, &pivot_written, pivot.end(), 0,
                     static_cast<UBool>(at_end), &status);
      lines.add({converted.data(), target});
      out.append({converted.data(), target});
    }
    if (U_FAILURE(status) != 0) {
      // The last of the good text has come only as far as the pivot.
      std::string good;
      lines.add(
          icu::UnicodeString(pivot_read, static_cast<std::int32_t>(pivot_written - pivot_read))
              .toUTF8String(good));
      throw Refusal("{}:{}: this line is not {}. Give the file's real encoding with --encoding",
                    file.name, lines.line, encoding);
    }
  }
}

}  // namespace

void check_encoding_name(const std::string& encoding) {
  if (!encoding.empty()) {
    open_converter(encoding);
  }
}

void convert_to_utf8(InputFile& file, const std::string& encoding, const fs::path& copy,
                     const std::atomic<bool>& stop) {
  const bool is_pipe = fs::is_other(file.path);
  ByteStream stream(file.path, file.gzip);
  Buffer<char> block;
  stream.read(block, kHead);
  refuse_other_formats(file.path, block.view());

  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* const marked = ucnv_detectUnicodeSignature(
      block.data(), static_cast<std::int32_t>(block.size()), &mark_size, &status);
  // ICU also knows marks such as UTF-7's "+/v8", which are plain ASCII and may be a real word.
  const bool has_mark = marked != nullptr && !is_ascii(block.view().substr(0, mark_size));
  const std::string actual = has_mark ? marked : encoding.empty() ? "UTF-8" : encoding;
  const bool is_utf8 = ucnv_compareNames(actual.c_str(), "UTF-8") == 0;

  // ASCII saved as UTF-16 is valid UTF-8 as well, but would give keys full of zero bytes.
  if (is_utf8 && encoding.empty() && block.size() >= 4 &&
      std::ranges::count(block, '\0') * 5 >= std::ssize(block) * 2) {
    throw Refusal(
        "{}:1: this is not UTF-8 text: it is full of zero bytes. If it is UTF-16, add --encoding "
        "utf-16{}",
        file.name, block[0] == '\0' ? "be" : "le");
  }
  if (is_utf8 && !is_pipe) {
    return;
  }
  if (has_mark && !is_utf8) {
    block.drop_front(mark_size);
  }
  File out = File::create(copy);
  convert(file, stream, block, actual, out, stop);
  file.readable = copy;
  file.size = file.gzip ? file.size : out.size();
}

std::string read_text_file(const fs::path& path) {
  constexpr std::size_t kLargestTextFile = 64 * kMiB;
  const TemporaryFolder folder;
  InputFile file{.path = path, .readable = path};
  convert_to_utf8(file, "", folder / "text", std::atomic(false));
  std::string text = read_file(file.readable, kLargestTextFile + 1);
  if (text.size() > kLargestTextFile) {
    throw Refusal("{} is over the limit of {}", file.name, format_size(kLargestTextFile));
  }
  if (const std::optional<std::size_t> offset = find_invalid_utf8(text)) {
    throw Refusal("{}:{}: this line is not UTF-8. Save the file as UTF-8", file.name,
                  line_number_at(file, static_cast<std::int64_t>(*offset)));
  }
  if (constexpr Bytes kByteOrderMark = "\xEF\xBB\xBF"; text.starts_with(kByteOrderMark)) {
    text.erase(0, kByteOrderMark.size());
  }
  if (!text.contains('\n')) {  // TOML knows no lines that end in CR alone
    std::ranges::replace(text, '\r', '\n');
  }
  return text;
}

void refuse_as_not_utf8(const InputFile& file) {
  ByteStream stream(file.readable, file.is_packed());
  Buffer<char> block;
  LineCounter lines;
  while (stream.read(block, kBlock) > 0) {
    const std::size_t valid = find_invalid_utf8(block.view()).value_or(block.size());
    lines.add(block.view().substr(0, valid));
    block.drop_front(valid);
    if (block.size() >= 4) {  // more than the start of a character that the block cut through
      break;
    }
  }
  throw Refusal(
      "{}:{}: this line is not UTF-8. Name the file's encoding, as in --encoding gbk or --encoding "
      "windows-1252, or save it as UTF-8",
      file.name, lines.line);
}

std::int64_t line_number_at(const InputFile& file, std::int64_t offset) {
  ByteStream stream(file.readable, file.is_packed());
  Buffer<char> block;
  LineCounter lines;
  for (; stream.read(block, std::min<std::size_t>(offset, kBlock)) > 0; block.clear()) {
    lines.add(block.view());
    offset -= std::ssize(block);
  }
  return lines.line;
}

}  // namespace mrscope
