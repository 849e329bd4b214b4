// Jobs written on the job API alone, as a student would write them.
#include "core/job/job.hpp"

#include "core/job/partitioner.hpp"
#include "core/job/tokens.hpp"
#include "core/jobs/sum_reducer.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Parts = std::vector<std::string>;

struct JobTest {
  Parts parts(const Job& job, std::string_view text, const Options& options = {}) {
    const Settings settings = space.settings(job.name, text, options);
    result = run_job(job, settings);
    return parts_of(settings.output);
  }

  Workspace space;
  RunResult result;
};

/// Emits the line "KEY NUMBER".
template <class Value>
struct PairMapper : Mapper<Text, Value> {
  void map(Offset /*offset*/, Text line) override {
    const std::size_t space = line.find(' ');
    this->emit(line.substr(0, space), parse_number<Long>(line.substr(space + 1)).value());
  }
};

template <class Key, class Value>
struct ListReducer : Reducer<Key, Value, Key, Text> {
  void reduce(Key key, Values<Value>& values) override {
    std::string list;
    for (const Value value : values) {
      list += fmt::format("({})", value);
    }
    this->emit(key, list);
  }
};

struct Sale {
  Text shop;
  Int day;
  auto fields(this auto& self) { return std::tie(self.shop, self.day); }
};

struct SaleMapper : Mapper<Sale, Offset> {
  void map(Offset offset, Text line) override {
    emit({line.substr(0, 1), parse_number<Int>(line.substr(2)).value()}, offset);
  }
};

TEST_CASE_METHOD(JobTest, "A job chooses its own key type, partitioner, sort order and grouping") {
  constexpr Text kSales = "b 10\na 9\nb -1\nc 5\nb 9\n";  // at offsets 0, 5, 9, 14 and 18
  JobBuilder<SaleMapper, ListReducer<Sale, Offset>> builder("sales", "");
  CHECK(parts(builder.build(), kSales) ==
        Parts{"a\t9\t(5)\nb\t-1\t(9)\nb\t9\t(18)\nb\t10\t(0)\nc\t5\t(14)\n"});
  CHECK(result.counters[Counter::kMapOutputBytes] == 5 * (2 + 4 + 8));

  builder.partition_by("shop", [](const Sale& sale) { return sale.shop[0]; })
      .group_by(&Sale::shop)
      .sort_by([](const Sale& a, const Sale& b) {
        return std::tie(b.shop, b.day) <=> std::tie(a.shop, a.day);
      });
  for (const char* const buffer : {"64", "1MB"}) {
    CHECK(
        parts(builder.build(), kSales, {{"reducers", "2"}, {"mappers", "3"}, {"buffer", buffer}}) ==
        Parts{"b\t10\t(0)(18)(9)\n", "c\t5\t(14)\na\t9\t(5)\n"});
    CHECK(result.counters[Counter::kReduceInputGroups] == 3);
  }
}

TEST_CASE_METHOD(JobTest,
                 "Within a spill, a key's values keep the order that they were emitted in") {
  const Job job = JobBuilder<PairMapper<Long>, ListReducer<Text, Long>>("lists", "").build();
  // Equal values at the start are only counted, and more of them than one run holds.
  CHECK(parts(job,
              "b 1\n" + repeated("a 1\n", 600) + "c 3\na 2\nd 1\na 1\n" + repeated("a 4\n", 600)) ==
        Parts{"a\t" + repeated("(1)", 600) + "(2)(1)" + repeated("(4)", 600) +
              "\nb\t(1)\nc\t(3)\nd\t(1)\n"});
}

struct TallyMapper : Mapper<Text, Count> {
  void setup() override { emit(property("tally.greeting", "hello"), 1); }
  void map(Offset /*offset*/, Text line) override {
    ++lines;
    count("BYTES", std::ssize(line));
  }
  void cleanup() override { emit("lines", lines); }

  Long lines = 0;
};

struct FirstReducer : Reducer<Text, Count> {
  void setup() override { emit("start", 0); }
  void reduce(Text key, Values<Count>& values) override {
    ++calls;
    emit(key, values.front());
  }
  void cleanup() override {
    emit("calls", calls);
    count("REDUCERS");
  }

  Long calls = 0;
};

TEST_CASE_METHOD(JobTest, "Set-up and clean-up run once in each task, which has its own members") {
  const Job job =
      JobBuilder<TallyMapper, FirstReducer>("tally", "").property("tally.greeting").build();
  CHECK(
      parts(job, "aa\nbb\ncc\n", {{"mappers", "2"}, {"reducers", "0"}, {"tally.greeting", "hi"}}) ==
      Parts{"hi\t1\nlines\t2\n", "hi\t1\nlines\t1\n"});
  CHECK(result.notes.empty());

  // The reducer leaves each key's second value unread.
  CHECK(parts(job, "aa\nbb\ncc\n", {{"mappers", "2"}, {"tally.greting", "hi"}}) ==
        Parts{"start\t0\nhello\t1\nlines\t2\ncalls\t2\n"});
  CHECK(result.counters.own() == Counters::Own{{"BYTES", 6}, {"REDUCERS", 1}});
  CHECK(result.counters[Counter::kReduceInputRecords] == 4);
  REQUIRE(result.notes.size() == 1);
  CHECK_SAYS(result.notes.front(), "The nearest known is tally.greeting");
}

TEST_CASE_METHOD(JobTest, "A count does not wrap at 2^31") {
  const Job job = JobBuilder<PairMapper<Count>, SumReducer>("sums", "")
                      .combiner<SumReducer>(Default::kOn)
                      .build();
  for (const char* const combiner : {"true", "false"}) {
    CHECK(parts(job, "a 2147483647\na 1\nb 2147483647\nc 5000000000\nc 1\n",
                {{"combiner", combiner}}) ==
          Parts{"a\t2147483648\nb\t2147483647\nc\t5000000001\n"});
  }
}

TEST_CASE_METHOD(JobTest, "What a job's code throws fails the job, and leaves no part file") {
  struct Throwing : Reducer<Text, Long> {
    void reduce(Text key, Values<Long>& values) override {
      if (key == "b") {
        throw std::runtime_error("no b, please");
      }
      emit(key, values.front());
    }
  };
  const Job job = JobBuilder<PairMapper<Long>, Throwing>("throws", "").build();
  CHECK(parts(job, "a 1\nb 1\n", {{"reducers", "2"}, {"threads", "1"}}).empty());
  CHECK(result.outcome == event::Outcome::kFailed);
  CHECK(result.error == "no b, please");
  CHECK(names_in(result.trace_file.parent_path()) == Parts{"_trace.mrt"});
}

TEST_CASE("Tokens are found wherever the 64-byte windows cut them") {
  constexpr ByteSet kSpace(" ");
  for (std::size_t length = 1; length < 200; ++length) {
    for (const std::string& gap : {std::string(" "), std::string(64, ' ')}) {
      const std::string first(length, '\xe0');  // its low bits are those of the space
      const std::string line = first + gap + "b";
      Parts words;
      for (const Text word : Tokens::between(kSpace, line)) {
        words.emplace_back(word);
      }
      REQUIRE(words == Parts{first, "b"});
    }
  }
}

TEST_CASE("The hash is Hadoop's, over signed bytes") {
  CHECK(hadoop_hash("a") == 128);
  CHECK(hadoop_hash("é") == -1017);
  CHECK(partition_of_number(-1017, 10) == 1);  // 2,147,482,631 without the sign bit
}

TEST_CASE("Settings take sizes as people write them, and can be made again from their changes") {
  Settings settings;
  for (const char* const size : {"1536", "1536B", "1.5 KB", "1.5k", "1.5KiB"}) {
    settings.set("buffer", size);
    CHECK(settings.buffer_bytes == 1536);
  }
  for (const char* const size : {"63", "", "KB", "-1", "1,5KB", "2048MB", "1 parsec"}) {
    CHECK_SAYS(refusal_of([&] { settings.set("buffer", size); }), "buffer must be a size");
  }
  CHECK_SAYS(refusal_of([&] { settings.set_property("reducers", "2"); }), "--reducers");
  settings.set("combiner", "false");
  settings.set("io.sort.mb", "3");
  settings.set("io.sort.spill.percent", "0.7");
  settings.set("my.own", "x");
  Settings again;
  for (const auto& [name, value] : settings.changes()) {
    again.set(name, value);
  }
  CHECK(again == settings);
}

}  // namespace
}  // namespace mrscope::test
