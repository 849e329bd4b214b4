// Neither function sorts: the shuffle does. Hash partitions would each be sorted on their own;
// ranges make every key of one part file smaller than every key of the next.
#include "core/jobs/built_in.hpp"

namespace mrscope {
namespace {

struct LineMapper : Mapper<Text, Nothing> {
  void map(Offset /*offset*/, Text line) override { emit(line, {}); }
};

struct RepeatReducer : Reducer<Text, Nothing> {
  void reduce(Text line, Values<Nothing>& repeats) override {
    for (const Nothing repeat : repeats) {
      emit(line, repeat);
    }
  }
};

}  // namespace

Job total_sort() {
  return JobBuilder<LineMapper, RepeatReducer>("total-sort", "sorts lines across all part files")
      .partition_by_range()
      .build();
}

}  // namespace mrscope
