#include "core/base/text.hpp"
#include "core/jobs/built_in.hpp"
#include "core/jobs/rating.hpp"
#include "core/jobs/sum_reducer.hpp"

namespace mrscope {
namespace {

// A count above 1 is a collision: loaded naively, those ratings would overwrite each other.
class RowKeyMapper : public Mapper<Text, Count> {
 public:
  void map(Offset /*offset*/, Text line) override {
    if (trimmed(line).empty()) {
      return;
    }
    if (const auto rating = parser_.parse(line)) {
      emit(rating->row_key, 1);
    } else {
      reject(rating.error());
    }
  }

 private:
  RatingParser parser_;
};

}  // namespace

Job movie_keys() {
  return JobBuilder<RowKeyMapper, SumReducer>("movie-keys", "counts ratings for each row key")
      .combiner<SumReducer>(Default::kOff)
      .lines_like(std::string(kRatingExample))
      .build();
}

}  // namespace mrscope
