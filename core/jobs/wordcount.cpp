#include "core/job/tokens.hpp"
#include "core/jobs/built_in.hpp"
#include "core/jobs/odd_characters.hpp"
#include "core/jobs/sum_reducer.hpp"

namespace mrscope {
namespace {

constexpr ByteSet kSpaces(" \t\n\r\f");

struct WordMapper : Mapper<Text, Count> {
  void map(Offset /*offset*/, Text line) override {
    for (const Text word : Tokens::between(kSpaces, line)) {
      emit(word, 1);
    }
    if (has_odd_space(line)) {
      note(kOddSpaceNote);
    }
  }
};

}  // namespace

Job wordcount() {
  return JobBuilder<WordMapper, SumReducer>("wordcount", "counts what stands between spaces")
      .combiner<SumReducer>(Default::kOff)
      .build();
}

}  // namespace mrscope
