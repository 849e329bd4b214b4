#include "core/scenario/trials.hpp"

#include <random>

namespace mrscope {

std::vector<Trial> plan_trials(bool combines, bool varies_reducers, bool is_slow,
                               std::int64_t seed) {
  std::mt19937_64 random(seed);
  const auto pick = [&](std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random() % (most - least + 1));
  };
  std::vector<Trial> trials;
  const auto add = [&](const Trial& trial, bool only_makes_sure = false) {
    if ((trial.spills == 0 || combines) && (trial.reducers == 0 || varies_reducers) &&
        !(is_slow && only_makes_sure)) {
      trials.push_back(trial);
    }
  };
  add({kUnsteady}, true);
  add({.cause = kUnsteady, .other_hashes = true});
  add({.cause = kValueOrder, .value_order = 1});
  add({.cause = kValueOrder, .value_order = pick(2, 9999)});
  add({.cause = kValueOrder, .value_order = pick(2, 9999)}, true);
  add({.cause = kMapState, .splits = 2});
  add({.cause = kMapState, .splits = pick(3, 5)});
  add({.cause = kMapState, .splits = pick(7, 13)}, true);
  add({.cause = kReduceState, .reducers = 2});
  add({.cause = kReduceState, .splits = 2, .reducers = 3});
  add({.cause = kReduceState, .reducers = pick(5, 7)}, true);
  add({.cause = kUnsteadyPartition, .splits = 4, .reducers = 3, .other_hashes = true}, true);
  add({.cause = kCombiner, .spills = 1});
  add({.cause = kCombiner, .splits = 2, .spills = 1}, true);
  add({.cause = kCombiner, .splits = pick(3, 4), .spills = 1});
  add({.cause = kCombiner, .spills = 4});
  add({.cause = kCombiner, .splits = 2, .spills = 6}, true);
  for (int mixed = 0; mixed < 3; ++mixed) {
    add({kSeveral, 2 + mixed, varies_reducers ? pick(2, 3) : 0, pick(2, 9999),
         combines ? 1 + mixed : 0, true},
        mixed > 0);
  }
  return trials;
}

}  // namespace mrscope
