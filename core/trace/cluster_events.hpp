// What a trace says of who ran where, and of what went wrong. A run with no cluster has only
// attempts.
#pragma once

#include <span>

#include "core/trace/event_parts.hpp"

namespace mrscope::event {

/// Why an attempt was started. A rerun is of a map whose output was lost.
enum class Cause : std::uint8_t { kFirst, kRetry, kBackup, kRerun };
constexpr auto names_of(Cause /*unused*/) {
  return std::to_array<Text>({"first", "retry", "backup", "rerun"});
}

/// Why an attempt was killed.
enum class Killer : std::uint8_t {
  kNone,
  kRival,       // another attempt of its task committed first
  kNodeLost,    // while it ran
  kOutputLost,  // after it had finished
  kPreempted,   // a reducer held the slot that a map needed
  kUser,
  kJobEnd,
};
constexpr auto names_of(Killer /*unused*/) {
  return std::to_array<Text>(
      {"", "rival", "node_lost", "output_lost", "preempted", "user", "job_end"});
}

/// How near a map ran to its input.
enum class Locality : std::uint8_t { kNone, kNode, kRack, kRemote };
constexpr auto names_of(Locality /*unused*/) {
  return std::to_array<Text>({"", "node", "rack", "remote"});
}

/// On a cluster, it lasts from when the scheduler starts it until the scheduler hears of its end.
struct Attempt : Timed {
  static constexpr Text kType = "attempt";
  static constexpr Number kWhole = 1000;

  Number thread = 0;
  Outcome outcome{};
  Text error;
  std::vector<Named<Number>> counters;
  Number node = 0;
  Cause cause{};
  Killer killed_by{};
  Locality locality{};
  Number input_node = 0;  // the one that a map read its block from
  /// Its progress up to kWhole at some times, between which it rose evenly. Without these, its
  /// phases tell.
  std::vector<Nanos> progress_ns;
  std::vector<Number> progress;

  /// Whether it came to its end and committed, even if that was in vain.
  bool has_finished() const {
    return outcome == Outcome::kSucceeded || killed_by == Killer::kOutputLost;
  }

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(thread), MRSCOPE_FIELD(outcome), MRSCOPE_FIELD(error), MRSCOPE_FIELD(counters),
        MRSCOPE_FIELD(node), MRSCOPE_FIELD(cause), MRSCOPE_FIELD(killed_by),
        MRSCOPE_FIELD(locality), MRSCOPE_FIELD(input_node), MRSCOPE_FIELD(progress_ns),
        MRSCOPE_FIELD(progress);
  }
};

/// Nodes are numbered in the order that they are recorded, rack by rack. Their slots are the job's
/// threads, in the same order.
struct Node {
  static constexpr Text kType = "node";
  Text name;
  Text rack;
  Number first_thread = 0;
  Number threads = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(name), MRSCOPE_FIELD(rack), MRSCOPE_FIELD(first_thread), MRSCOPE_FIELD(threads);
  }
};

/// Null if there are no nodes.
const Node* node_of_thread(std::span<const Node> nodes, Number thread);

/// When a real cluster's logical clock ticked. They are numbered in order, from 0.
struct Heartbeat {
  static constexpr Text kType = "heartbeat";
  Nanos time_ns = 0;

  void fields(this auto& self, auto&& visit) { MRSCOPE_FIELD(time_ns); }
};

enum class What : std::uint8_t {
  kFetched,
  kFetchFailed,
  kCopied,  // a reducer has the output of every map
  kOutputLost,
  kAttemptSlowed,
  kNodeSlowed,
  kNodeDied,
  kNodeLost,  // the scheduler has noticed
  kNodeRestarted,
};
constexpr auto names_of(What /*unused*/) {
  return std::to_array<Text>({"fetched", "fetch_failed", "copied", "output_lost", "attempt_slowed",
                              "node_slowed", "node_died", "node_lost", "node_restarted"});
}

/// Anything on a cluster but the start or end of an attempt. They are in time order.
struct Incident {
  static constexpr Text kType = "incident";
  Nanos time_ns = 0;
  What what{};
  Number node = 0;
  Number thread = -1;        // of the attempt that it is about, if it is about one
  std::vector<Number> maps;  // whose output was fetched, not fetched or lost
  Number percent = 0;        // of the usual time, that what was slowed now takes

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(time_ns), MRSCOPE_FIELD(what), MRSCOPE_FIELD(node), MRSCOPE_FIELD(thread),
        MRSCOPE_FIELD(maps), MRSCOPE_FIELD(percent);
  }
};

/// Of a simulation: the bytes that the whole cluster moved since the Rate before.
struct Rate {
  static constexpr Text kType = "rate";
  Nanos end_ns = 0;
  Number input_bytes = 0;
  Number shuffle_bytes = 0;
  Number output_bytes = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(end_ns), MRSCOPE_FIELD(input_bytes), MRSCOPE_FIELD(shuffle_bytes),
        MRSCOPE_FIELD(output_bytes);
  }
};

}  // namespace mrscope::event
