// Everything that a trace can say. Each event lists its fields once, and the file format and all
// exports follow from that list. docs/trace.md describes them for users.
//
// Old traces must stay readable: add events at the end of Event, and fields at the end of a list.
// Text fields are views. Those of a Trace last as long as it does.
#pragma once

#include <variant>
#include <vector>

#include "core/trace/cluster_events.hpp"
#include "core/trace/table_events.hpp"

namespace mrscope::event {

enum class Partitioning : std::uint8_t { kHash, kNumber, kRange };
constexpr auto names_of(Partitioning /*unused*/) {
  return std::to_array<Text>({"hash", "number", "range"});
}

/// Only a run has records, spills and reduce calls. The others know attempts, nodes and times.
enum class Origin : std::uint8_t { kRun, kSimulation, kHistory };
constexpr auto names_of(Origin /*unused*/) {
  return std::to_array<Text>({"run", "simulation", "history"});
}

struct Job {
  static constexpr Text kType = "job";
  Text name;
  Number started_unix_ms = 0;
  Number maps = 0;
  Number reducers = 0;
  Number threads = 0;  // on a cluster, the slots of all nodes
  bool combiner = false;
  Number buffer_bytes = 0;
  Number spill_bytes = 0;  // the buffer's soft limit
  Partitioning partitioning{};
  Text partition_label;
  std::vector<Text> boundaries;
  bool detailed = false;  // whether the input and every record's way are here
  std::vector<Named<Text>> settings;
  Text source;
  // Of a Streaming script, no line out can be traced to a line in. All that it wrote is recorded
  // as if from cleanup(), so lineage reaches only the split, or only the reducer.
  bool opaque_maps = false;
  bool opaque_reducers = false;
  Origin origin{};

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(name), MRSCOPE_FIELD(started_unix_ms), MRSCOPE_FIELD(maps),
        MRSCOPE_FIELD(reducers), MRSCOPE_FIELD(threads), MRSCOPE_FIELD(combiner),
        MRSCOPE_FIELD(buffer_bytes), MRSCOPE_FIELD(spill_bytes), MRSCOPE_FIELD(partitioning),
        MRSCOPE_FIELD(partition_label), MRSCOPE_FIELD(boundaries), MRSCOPE_FIELD(detailed),
        MRSCOPE_FIELD(settings), MRSCOPE_FIELD(source), MRSCOPE_FIELD(opaque_maps),
        MRSCOPE_FIELD(opaque_reducers), MRSCOPE_FIELD(origin);
  }
};

struct Input {
  static constexpr Text kType = "input";
  Text name;  // as the user gave it
  Text path;  // absolute
  Number bytes = 0;
  bool gzip = false;
  Text text;  // as UTF-8, in a detailed trace

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(name), MRSCOPE_FIELD(path), MRSCOPE_FIELD(bytes), MRSCOPE_FIELD(gzip),
        MRSCOPE_FIELD(text);
  }
};

struct Split : OfTask {
  static constexpr Text kType = "split";
  Number input = 0;  // which Input, counted from 0
  Number start = 0;
  Number length = 0;
  std::vector<Number> replicas;  // the nodes that hold its block

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(input), MRSCOPE_FIELD(start), MRSCOPE_FIELD(length), MRSCOPE_FIELD(replicas);
  }
};

/// The lines that a map found to be its own, which may end past its split.
struct Read : OfTask {
  static constexpr Text kType = "read";
  Number first_byte = 0;
  Number end_byte = 0;
  Number lines = 0;
  Number rejected = 0;
  Number checksum = 0;  // CRC-32 of those bytes, to tell later whether the input has changed

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(first_byte), MRSCOPE_FIELD(end_byte), MRSCOPE_FIELD(lines),
        MRSCOPE_FIELD(rejected), MRSCOPE_FIELD(checksum);
  }
};

enum class PhaseName : std::uint8_t { kMap, kSort, kCopy, kReduce };
constexpr auto names_of(PhaseName /*unused*/) {
  return std::to_array<Text>({"map", "sort", "copy", "reduce"});
}

/// As in Hadoop, a map has the phases map and sort, and a reduce has copy, sort and reduce.
struct Phase : Timed {
  static constexpr Text kType = "phase";
  PhaseName phase{};

  void fields(this auto& self, auto&& visit) { MRSCOPE_FIELD(phase); }
};

enum class SpillReason : std::uint8_t { kSoftLimit, kNoRoom, kOversize, kEndOfInput };
constexpr auto names_of(SpillReason /*unused*/) {
  return std::to_array<Text>({"soft_limit", "no_room", "oversize", "end_of_input"});
}

struct Spill : Timed {
  static constexpr Text kType = "spill";
  Number spill = 0;
  SpillReason reason{};
  bool combined = false;
  Number records_in = 0;
  Number records = 0;       // written
  Number bytes = 0;         // written
  Number output_bytes = 0;  // the records that went in, serialised
  Number buffer_start = 0;  // where in the ring they began
  Number buffer_used = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(spill), MRSCOPE_FIELD(reason), MRSCOPE_FIELD(combined), MRSCOPE_FIELD(records_in),
        MRSCOPE_FIELD(records), MRSCOPE_FIELD(bytes), MRSCOPE_FIELD(output_bytes),
        MRSCOPE_FIELD(buffer_start), MRSCOPE_FIELD(buffer_used);
  }
};

enum class MergeReason : std::uint8_t { kTooManySegments, kMapOutput, kMemoryFull, kMemoryAtEnd };
constexpr auto names_of(MergeReason /*unused*/) {
  return std::to_array<Text>({"too_many_segments", "map_output", "memory_full", "memory_at_end"});
}

/// One merge that wrote to disk. A map numbers its segments by spill, and a reducer by map. What
/// a pass writes takes the next free number.
struct MergePass : Timed {
  static constexpr Text kType = "merge_pass";
  Number partition = 0;
  MergeReason reason{};
  std::vector<Number> inputs;
  Number output = 0;
  bool combined = false;
  Number records_in = 0;
  Number records = 0;
  Number bytes = 0;
  Number spilled = 0;  // what it added to SPILLED_RECORDS

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(partition), MRSCOPE_FIELD(reason), MRSCOPE_FIELD(inputs), MRSCOPE_FIELD(output),
        MRSCOPE_FIELD(combined), MRSCOPE_FIELD(records_in), MRSCOPE_FIELD(records),
        MRSCOPE_FIELD(bytes), MRSCOPE_FIELD(spilled);
  }
};

struct Fetch : Timed {
  static constexpr Text kType = "fetch";
  Number map = 0;
  Number records = 0;
  Number bytes = 0;
  bool to_disk = false;
  /// Above 1 where a simulation has summed all of a reducer's fetches.
  Number maps = 1;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(map), MRSCOPE_FIELD(records), MRSCOPE_FIELD(bytes), MRSCOPE_FIELD(to_disk),
        MRSCOPE_FIELD(maps);
  }
};

/// There can be millions of these, so they are stored in blocks of their own (call_block.hpp).
struct ReduceCall : Timed {
  static constexpr Text kType = "reduce_call";
  Number call = 0;
  Text key;
  Number values = 0;
  Number outputs = 0;
  // Of this reducer's earlier calls together. Worked out on reading, and not exported.
  Number values_before = 0;
  Number outputs_before = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(call), MRSCOPE_FIELD(key), MRSCOPE_FIELD(values), MRSCOPE_FIELD(outputs);
  }
};

/// One of the few calls of a reducer that had the most values.
struct HeavyKey : OfTask {
  static constexpr Text kType = "heavy_key";
  Number call = 0;
  Text key;
  Number values = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(call), MRSCOPE_FIELD(key), MRSCOPE_FIELD(values);
  }
};

struct Commit : Timed {
  static constexpr Text kType = "commit";
  Text file;
  Number records = 0;
  Number bytes = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(file), MRSCOPE_FIELD(records), MRSCOPE_FIELD(bytes);
  }
};

struct JobEnd {
  static constexpr Text kType = "job_end";
  Nanos end_ns = 0;
  Outcome outcome{};
  Text error;
  std::vector<Named<Number>> counters;
  std::vector<Text> notes;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(end_ns), MRSCOPE_FIELD(outcome), MRSCOPE_FIELD(error), MRSCOPE_FIELD(counters),
        MRSCOPE_FIELD(notes);
  }
};

/// Detail: one call of map().
struct Line : OfTask {
  static constexpr Text kType = "line";
  Number line = 0;  // within the task, from 0
  Number offset = 0;
  Text text;
  Text rejected;  // why, if it was

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(line), MRSCOPE_FIELD(offset), MRSCOPE_FIELD(text), MRSCOPE_FIELD(rejected);
  }
};

enum class Place : std::uint8_t { kEmitted, kSpilled, kMerged, kReduceInput, kOutput };
constexpr auto names_of(Place /*unused*/) {
  return std::to_array<Text>({"emitted", "spilled", "merged", "reduce_input", "output"});
}

/// Detail: a record seen at one place on its way.
struct Record : OfTask {
  static constexpr Text kType = "record";
  Place place{};
  /// emitted: the line, or -1 from setup() and the line count from cleanup(). spilled: the spill.
  /// reduce_input and output: the call.
  Number at = 0;
  Number partition = 0;
  Text key;
  Text value;
  Text group;         // the key of its reduce call, where that is not its own key
  Number copies = 1;  // above 1 only when following one key
  // Only where it is emitted:
  Number column = -1;  // where in the line the key stands, if it is a part of it
  Number hash = 0;
  Number spill = 0;
  Number bytes = 0;

  Text group_key() const { return group.empty() ? key : group; }

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(place), MRSCOPE_FIELD(at), MRSCOPE_FIELD(partition), MRSCOPE_FIELD(key),
        MRSCOPE_FIELD(value), MRSCOPE_FIELD(group), MRSCOPE_FIELD(copies), MRSCOPE_FIELD(column),
        MRSCOPE_FIELD(hash), MRSCOPE_FIELD(spill), MRSCOPE_FIELD(bytes);
  }
};

/// What an attempt's code printed, if anything. Of a long log, the middle is left out.
struct Log : OfTask {
  static constexpr Text kType = "log";
  Text text;

  void fields(this auto& self, auto&& visit) { MRSCOPE_FIELD(text); }
};

/// An event's position in this list is its tag in the file.
using Event =
    std::variant<Job, Input, Split, Read, Attempt, Phase, Spill, MergePass, Fetch, HeavyKey, Commit,
                 JobEnd, Line, Record, Table, TableStep, Log, Node, Heartbeat, Incident, Rate>;

/// Visits all of an event's fields, those of OfTask and Timed first.
template <class E>
void visit_fields(E& event, auto&& visit) {
  if constexpr (std::is_base_of_v<OfTask, E>) {
    visit("kind", event.task.kind);
    visit("task", event.task.index);
    visit("attempt", event.attempt);
  }
  if constexpr (std::is_base_of_v<Timed, E>) {
    visit("start_ns", event.start);
    visit("end_ns", event.end);
  }
  event.fields(visit);
}

/// Calls `visit(std::type_identity<E>(), tag)` for each type of Event.
void each_type(auto&& visit) {
  [&]<std::size_t... Tag>(std::index_sequence<Tag...>) {
    (visit(std::type_identity<std::variant_alternative_t<Tag, Event>>(), Tag), ...);
  }(std::make_index_sequence<std::variant_size_v<Event>>());
}

}  // namespace mrscope::event
