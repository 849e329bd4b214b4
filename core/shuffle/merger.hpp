// Reading several sorted sources as one, by a knock-out tournament among their next keys:
//
//             be            the winner is handed out
//            (or)           each match remembers its loser
//        (to)    (see)
//       be  to  or  see     the sources
//
// The winner's source then moves on, and its next key replays only the matches on its own way up.
#pragma once

#include <memory>
#include <vector>

#include "core/job/records.hpp"

namespace mrscope {

/// Of equal keys, those of the earlier source come first.
class Merger final : public RunSource {
 public:
  Merger(std::vector<std::unique_ptr<RunSource>> sources, const KeyOrder& order);

  bool next(Run& run) override;

 private:
  /// A source's next key as one number, so that most matches are a comparison of two integers:
  ///
  ///   | the key's first 13 bytes | its length, up to 14 | the source |
  ///             104 bits                 4 bits            20 bits
  using Player = __uint128_t;

  Player advance(std::size_t source);
  bool beats(Player a, Player b) const;
  /// Plays all matches below `node` for the first time, and returns their winner.
  Player play(std::size_t node);

  std::vector<std::unique_ptr<RunSource>> sources_;
  const KeyOrder& order_;
  std::vector<Run> runs_;  // by source
  /// Match n is between the winners of 2n and 2n + 1. Past the last match come the sources.
  std::vector<Player> losers_;
  Player winner_;
  bool winner_was_handed_out_ = false;
};

}  // namespace mrscope
