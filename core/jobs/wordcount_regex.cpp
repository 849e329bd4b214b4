#include "core/job/tokens.hpp"
#include "core/jobs/built_in.hpp"
#include "core/jobs/odd_characters.hpp"
#include "core/jobs/sum_reducer.hpp"

namespace mrscope {
namespace {

// What \w matches in Java.
constexpr ByteSet kLetters("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");

struct RegexMapper : Mapper<Text, Count> {
  void map(Offset /*offset*/, Text line) override {
    for (const Text word : Tokens::made_of(kLetters, line)) {
      emit(word, 1);
    }
    if (has_letter_beyond_ascii(line)) {
      note(kDroppedLetterNote);
    }
  }
};

}  // namespace

Job wordcount_regex() {
  return JobBuilder<RegexMapper, SumReducer>("wordcount-regex", "counts runs of [A-Za-z0-9_]")
      .combiner<SumReducer>(Default::kOn)
      .build();
}

}  // namespace mrscope
