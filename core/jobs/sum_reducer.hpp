#pragma once

#include "core/job/job.hpp"

namespace mrscope {

// A sum of sums is the same sum, so this can be its own combiner.
struct SumReducer : Reducer<Text, Count> {
  void reduce(Text key, Values<Count>& counts) override {
    Long sum = 0;
    for (const Count count : counts) {
      sum += count;
    }
    emit(key, sum);
  }
};

}  // namespace mrscope
