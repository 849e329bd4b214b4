#include "core/jobs/built_in.hpp"
#include "core/jobs/lower_case_mapper.hpp"
#include "core/jobs/sum_reducer.hpp"

namespace mrscope {

Job wordcount_lower() {
  return JobBuilder<LowerCaseMapper, SumReducer>("wordcount-lower", "counts words in lower case")
      .combiner<SumReducer>(Default::kOff)
      .build();
}

}  // namespace mrscope
