// Secondary sort: the reducer never looks for the maximum. The temperature is part of the key, so
// the shuffle sorts each year's hottest reading to the front.
#include "core/jobs/built_in.hpp"
#include "core/jobs/reading.hpp"

namespace mrscope {
namespace {

struct ReadingMapper : Mapper<Reading, Text> {
  void map(Offset /*offset*/, Text line) override {
    if (const auto parsed = parser.parse(line)) {
      emit(parsed->reading, parsed->degrees_as_written);
    } else if (!parsed.error().empty()) {
      reject(parsed.error());
    }
  }

  ReadingParser parser;
};

struct Hottest {
  Text station;
  Text degrees;
  auto fields(this auto& self) { return std::tie(self.station, self.degrees); }
};

struct FirstReducer : Reducer<Reading, Text, Int, Hottest> {
  void reduce(Reading first, Values<Text>& degrees) override {
    emit(first.year, {first.station, degrees.front()});
  }
};

auto by_year_then_hottest(const Reading& a, const Reading& b) {
  return std::tie(a.year, b.degrees, a.station) <=> std::tie(b.year, a.degrees, b.station);
}

}  // namespace

Job max_temperature() {
  return JobBuilder<ReadingMapper, FirstReducer>("max-temperature",
                                                 "finds each year's hottest station")
      .partition_by("year", &Reading::year)
      .sort_by(by_year_then_hottest)
      .group_by(&Reading::year)
      .lines_like("1950,oslo,-3.5")
      .build();
}

}  // namespace mrscope
