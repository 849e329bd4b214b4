#include "core/input/line_reader.hpp"

#include <random>

#include "core/input/splits.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Lines = std::vector<std::pair<std::int64_t, std::string>>;

Lines every_line(std::string_view text) {
  Lines lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    lines.emplace_back(start, text.substr(start, end - start));
    start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  return lines;
}

void check_splits(const Workspace& space, const std::string& text, std::int64_t split_size) {
  const InputFile file = list_inputs({space.write("text", text)}, false).files.front();
  const Lines all = every_line(text);
  for (std::int64_t start = 0; start < file.size; start += split_size) {
    const std::int64_t length = std::min(split_size, file.size - start);
    Lines owned;
    std::ranges::copy_if(all, std::back_inserter(owned), [&](const auto& line) {
      return (line.first > start || start == 0) && line.first <= start + length;
    });
    Lines read;
    LineReader reader(file, start, length);
    while (const std::optional<LineBlock> block = reader.next()) {
      block->each_line([&](Line line) { read.emplace_back(line.offset, line.text); });
    }
    CAPTURE(start, length);
    REQUIRE((read == owned));
  }
}

TEST_CASE("A split owns the lines that start after its first byte, up to the byte after its last") {
  const Workspace space;
  const std::array<std::string, 6> pieces{"a", "é", "\n", "\r", "\r\n", std::string(61, 'x')};
  for (unsigned seed = 1; seed <= 200; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (auto left = random() % 40; left > 0; --left) {
      text += pieces[random() % pieces.size()];
    }
    CAPTURE(seed);
    check_splits(space, text, 1 + static_cast<std::int64_t>(random() % (seed % 2 == 0 ? 4 : 200)));
  }
}

TEST_CASE("A line end is found wherever the reader's blocks cut it") {
  const Workspace space;
  // The reader takes 128 KiB at a time, and 512 bytes past a split's end.
  for (const std::size_t edge : {131'072, 262'144, 100'512}) {
    for (std::size_t length = edge - 2; length <= edge + 1; ++length) {
      for (const char* const line_end : {"\r\n", "\r", "\n\r"}) {
        CAPTURE(length);
        const std::string text = std::string(length, 'x') + line_end + "next" + line_end;
        check_splits(space, text, 100'000);
        check_splits(space, text, 1'000'000);
      }
    }
  }
}

TEST_CASE("N mappers get exactly N near-equal splits, or the reason why not") {
  const auto lengths = [](const std::vector<InputFile>& files, std::int64_t mappers) {
    std::vector<std::int64_t> found;
    for (const Split& split : plan_splits(files, {.mappers = mappers})) {
      found.push_back(split.length);
    }
    return found;
  };
  using Lengths = std::vector<std::int64_t>;
  CHECK(lengths({{.size = 11}}, 3) == Lengths{4, 4, 3});
  CHECK(lengths({{.size = 10}, {.size = 90}, {.size = 0}}, 5) == Lengths{30, 30, 30, 10, 0});
  CHECK(lengths({{.size = 90, .gzip = true}, {.size = 10}}, 3) == Lengths{90, 5, 5});
  CHECK_SAYS(refusal_of([&] { lengths({{.size = 5}, {.size = 5}}, 1); }), "never spans two files");
  CHECK_SAYS(refusal_of([&] { lengths({{.size = 90, .gzip = true}}, 2); }), "gzip");
  CHECK_SAYS(refusal_of([&] { lengths({{.size = 3}}, 4); }), "fewer bytes");
}

}  // namespace
}  // namespace mrscope::test
