// The input is what a Python worker answers to a batch of calls.
#include "core/base/error.hpp"
#include "core/external/python_worker.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

using namespace python;

/// As the shuffle does: sorts it as a key, prints it, and hands it back to Python.
void use_as_key(Bytes value, std::optional<std::int32_t> partition) {
  Buffer<char> key;
  Buffer<char> back;
  Buffer<char> text;
  put_key(value, partition, key);
  kKeyType.print(key.view(), text);
  put_value_of_key(key.view(), back);
  expect(partition_in(key.view()) == partition, "a key keeps its partition");
  expect(Reader(back.view()).value() == back.view(), "a key becomes one whole value again");

  Buffer<char> again;
  put_key(back.view(), partition, again);
  expect(again.view() == key.view(), "a key that a combiner passes on stays the same");
}

void read(Bytes input) try {
  PythonWorker::Reply reply;
  reply.results = Reader(input);
  Counters counters;
  reply.take_head(counters);
  for (Reader& results = reply.results; !results.at_end();) {
    for (std::int32_t left = results.items(); left > 0; --left) {
      const bool has_partition = results.tag() == '(' && results.items() == 3;
      const Bytes key = results.value();
      Buffer<char> text;
      kValueType.print(results.value(), text);
      use_as_key(key, has_partition ? std::optional(results.small_int() & 0xffff) : std::nullopt);
    }
  }
} catch (const Unfit& unfit) {
  throw Error("{}", unfit.what);
}

Seeds seeds() {
  using namespace std::string_view_literals;
  Buffer<char> answer;
  const auto open = [&](char tag, std::int64_t items) { put_tagged(tag, items, answer); };
  open('(', 3);
  put_text("", answer);
  open('(', 2);
  for (const Bytes count : {"7", "-999999999999999999"}) {
    open('(', 2);
    put_text("COUNTER", answer);
    put_text(count, answer);
  }
  open('[', 2);
  open('(', 2);
  put_text("word", answer);
  open('i', 1);
  open('(', 3);
  open('(', 5);
  put_text("a\0b"sv, answer);
  open('l', -3);
  answer.append("\1\0\2\0\3\0Ng\0\0\0\0\0\0\xf8\x3f"sv);
  open('i', -5);
  answer.append("T"sv);
  open('i', 1);
  return {std::string(answer.view())};
}

}  // namespace

const Target kWorker{"worker", read, seeds};

}  // namespace mrscope::fuzz
