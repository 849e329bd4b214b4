#include "core/shuffle/merger.hpp"

#include "core/job/limits.hpp"

namespace mrscope {
namespace {

constexpr int kSourceBits = 20;
static_assert(limits::kMaps < 1 << kSourceBits);
/// The length that stands for "the rest of the key must decide".
constexpr std::uint64_t kLong = 14;
/// A source that has ended loses to every key.
constexpr __uint128_t kEnded = ~__uint128_t{0};

std::size_t source_of(__uint128_t player) { return player & ((1 << kSourceBits) - 1); }

}  // namespace

Merger::Merger(std::vector<std::unique_ptr<RunSource>> sources, const KeyOrder& order)
    : sources_(std::move(sources)),
      order_(order),
      runs_(sources_.size()),
      losers_(sources_.size()),
      winner_(sources_.empty() ? kEnded : play(1)) {}

inline Merger::Player Merger::advance(std::size_t source) {
  Run& run = runs_[source];
  if (!sources_[source]->next(run)) [[unlikely]] {
    sources_[source].reset();
    return kEnded;
  }
  if (order_) {
    return kLong << kSourceBits | source;  // in a job's own order, the bytes say nothing
  }
  const std::size_t size = run.key.size();
  const std::uint64_t first = padded_prefix(run.key.data(), size);
  const std::uint64_t second =
      padded_prefix(run.key.data() + 8, std::max<std::size_t>(size, 8) - 8);
  return Player{first} << 64 | second >> 24 << 24 |
         std::min<std::uint64_t>(size, kLong) << kSourceBits | source;
}

inline bool Merger::beats(Player a, Player b) const {
  const bool starts_alike = (a ^ b) >> kSourceBits == 0;
  if (static_cast<int>(starts_alike) & static_cast<int>((a >> kSourceBits & 15) == kLong))
      [[unlikely]] {
    const Bytes key_a = runs_[source_of(a)].key;
    const Bytes key_b = runs_[source_of(b)].key;
    if (const int by_key = order_ ? order_(key_a, key_b) : key_a.compare(key_b); by_key != 0) {
      return by_key < 0;
    }
  }
  return a < b;
}

Merger::Player Merger::play(std::size_t node) {
  if (node >= sources_.size()) {
    return advance(node - sources_.size());
  }
  const Player left = play(2 * node);
  const Player right = play((2 * node) + 1);
  const bool left_wins = beats(left, right);
  losers_[node] = left_wins ? right : left;
  return left_wins ? left : right;
}

bool Merger::next(Run& run) {
  // Only now may the last run's source move on: that run pointed into its buffer.
  if (winner_was_handed_out_) {
    const std::size_t source = source_of(winner_);
    Player winner = advance(source);
    for (std::size_t node = (sources_.size() + source) / 2; node > 0; node /= 2) {
      // Swaps the two if the stored one wins. Who wins cannot be foreseen, so it is no branch.
      const Player swap =
          (winner ^ losers_[node]) & -static_cast<Player>(beats(losers_[node], winner));
      winner ^= swap;
      losers_[node] ^= swap;
    }
    winner_ = winner;
  }
  winner_was_handed_out_ = winner_ != kEnded;
  if (winner_was_handed_out_) {
    run = runs_[source_of(winner_)];
  }
  return winner_was_handed_out_;
}

}  // namespace mrscope
