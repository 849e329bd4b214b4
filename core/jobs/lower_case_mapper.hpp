#pragma once

#include "core/base/text.hpp"
#include "core/job/job.hpp"
#include "core/job/tokens.hpp"
#include "core/jobs/odd_characters.hpp"

namespace mrscope {

class LowerCaseMapper : public Mapper<Text, Count> {
 public:
  void map(Offset /*offset*/, Text line) override {
    to_lower_case(trimmed(line), lowered_);
    for (const Text word : Tokens::between(kSpace, hold(lowered_))) {
      emit(word, 1);
    }
    if (has_odd_space(line)) {
      note(kOddSpaceNote);
    }
  }

 private:
  static constexpr ByteSet kSpace{" "};
  std::string lowered_;
};

}  // namespace mrscope
