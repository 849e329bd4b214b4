#pragma once

#include <random>
#include <string>
#include <vector>

#include "core/job/records.hpp"

namespace mrscope {

/// Hands on sorted records with each key's values in another order. Hadoop promises no order, so a
/// right job cannot tell. It holds one key's values in memory.
class ReorderedValues final : public RunSource {
 public:
  /// A seed of 1 reverses the values, and any other shuffles them.
  ReorderedValues(RunSource& source, const KeyOrder& order, std::int64_t seed);

  bool next(Run& run) override;

 private:
  struct Held {
    std::size_t start;
    std::size_t key_size;
    std::size_t value_size;
  };

  void hold_next_key();

  RunSource& source_;
  const KeyOrder& order_;
  bool shuffles_;
  std::mt19937_64 random_;
  Run ahead_;
  bool has_ahead_;
  Buffer<char> bytes_;
  std::vector<Held> held_;  // handed on from the back
};

}  // namespace mrscope
