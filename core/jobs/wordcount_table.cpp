#include "core/job/put.hpp"
#include "core/jobs/built_in.hpp"
#include "core/jobs/lower_case_mapper.hpp"
#include "core/jobs/sum_reducer.hpp"

namespace mrscope {
namespace {

// A word becomes a row key, and a row key has a limit. Only a very long line can reach it.
struct RowWordMapper : LowerCaseMapper {
  void map(Offset offset, Text line) override {
    if (line.size() < kLongestRow / 2) {
      LowerCaseMapper::map(offset, line);
      return;
    }
    static constexpr ByteSet kSpace{" "};
    std::string lowered;
    to_lower_case(trimmed(line), lowered);
    bool has_long_word = false;
    for (const Text word : Tokens::between(kSpace, lowered)) {
      if (word.size() <= kLongestRow) {
        emit(word, 1);
      } else {
        has_long_word = true;
      }
    }
    if (has_long_word) {
      reject("a word is over the row key's limit of 32767 bytes; any other words were counted");
    }
  }
};

struct CountPutReducer : Reducer<Text, Count, Text, Put> {
  void reduce(Text word, Values<Count>& counts) override {
    Long sum = 0;
    for (const Count count : counts) {
      sum += count;
    }
    emit(word, Put().add("content", "word", word).add("content", "count", std::to_string(sum)));
  }
};

}  // namespace

Job wordcount_table() {
  return JobBuilder<RowWordMapper, CountPutReducer>("wordcount-table",
                                                    "counts words into a table, by Puts")
      .combiner<SumReducer>(Default::kOff)
      .puts_to("wordcounthbase", {"content"})
      .build();
}

}  // namespace mrscope
