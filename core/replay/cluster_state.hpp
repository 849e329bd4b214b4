// How a cluster stood at any time: its nodes' health, what lay on their disks, and what moved
// between them.
#pragma once

#include "core/replay/replay.hpp"

namespace mrscope {

class ClusterState {
 public:
  struct Health {
    /// Silent is dead, before the scheduler knows.
    enum class Life : std::uint8_t { kAlive, kSilent, kLost };
    Life life = Life::kAlive;
    double slowness = 1;
    /// When its disk was last wiped.
    Nanos wiped = -1;
  };

  struct Output {
    std::int64_t map = 0;
    bool is_gone = false;
  };

  /// A map's input or output on its way to an attempt.
  struct Transfer {
    std::int64_t map = 0;
    std::int64_t from_node = 0;
    const event::Attempt* to = nullptr;
    bool has_failed = false;
  };

  /// `replay` has nodes, and must outlast this.
  explicit ClusterState(const Replay& replay);

  Health health(std::int64_t node, Nanos time) const;
  /// The maps whose input block it holds.
  std::span<const std::int64_t> blocks(std::int64_t node) const { return nodes_[node].blocks; }
  /// How many maps had finished there, and the last `most` of them.
  std::pair<std::int64_t, std::vector<Output>> outputs(std::int64_t node, Nanos time,
                                                       std::size_t most) const;
  /// By how much an attempt alone had been slowed.
  double slowness(const event::Attempt& attempt, Nanos time) const;

  /// Tasks with a result that still counted then.
  std::int64_t finished(TaskKind kind, Nanos time) const;
  bool has_finished(TaskId task, Nanos time) const;

  /// Those of one happening, and a sample of those around a time.
  std::vector<Transfer> transfers(const Happening& happening) const;
  std::vector<Transfer> transfers(Nanos time) const;

  /// The faults, and what was done about them.
  std::span<const Happening* const> trouble() const { return trouble_; }

 private:
  struct Node {
    std::vector<std::int64_t> blocks;
    std::vector<const event::Attempt*> maps;       // that finished there, in time order
    std::vector<std::pair<Nanos, Health>> health;  // from each time on
  };

  void note_loss(std::int64_t map, Nanos time);
  void take(const event::Incident& incident);
  /// The last attempt of a task that had finished by then.
  const event::Attempt* finisher(TaskId task, Nanos time) const;

  const Replay& replay_;
  std::vector<Node> nodes_;
  std::array<std::vector<Nanos>, 2> finishes_;  // by kind of task
  std::vector<Nanos> losses_;
  std::multimap<std::int64_t, Nanos> losses_by_map_;
  std::multimap<const event::Attempt*, const event::Incident*> slowed_;
  std::vector<const Happening*> trouble_;
};

}  // namespace mrscope
