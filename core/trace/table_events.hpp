// What a trace says of the table that a job writes.
#pragma once

#include "core/trace/event_parts.hpp"

namespace mrscope::event {

enum class TableAction : std::uint8_t {
  kPut,
  kFlush,
  kCompaction,
  kSplit,
  kInherit,    // a region has a file from its parent, or from before this run
  kLoad,       // an HFile is moved into its region
  kLoadPiece,  // a region's piece of an HFile that straddled several
};
constexpr auto names_of(TableAction /*unused*/) {
  return std::to_array<Text>(
      {"put", "flush", "compaction", "split", "inherit", "load", "load_piece"});
}

/// Something that happened in a table, on account of one reducer's output. A trace without detail
/// has one step for all the Puts that a region took between two other steps.
struct TableStep : Timed {
  static constexpr Text kType = "table_step";
  TableAction action{};
  Number region = 0;  // its id
  Text row;           // of the first Put or cell; of a split, where the upper daughter starts
  Number puts = 0;
  Number cells = 0;
  Number bytes = 0;             // of the log for Puts, else of the files in `outputs`
  Number memstore_bytes = 0;    // after the Puts, or before the flush
  std::vector<Number> inputs;   // the files that a compaction merged
  std::vector<Number> outputs;  // files; of a split, the ids of the daughters
  bool shared = false;          // whether an inherited file is half another region's

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(action), MRSCOPE_FIELD(region), MRSCOPE_FIELD(row), MRSCOPE_FIELD(puts),
        MRSCOPE_FIELD(cells), MRSCOPE_FIELD(bytes), MRSCOPE_FIELD(memstore_bytes),
        MRSCOPE_FIELD(inputs), MRSCOPE_FIELD(outputs), MRSCOPE_FIELD(shared);
  }
};

/// The table that a job writes, as it was before the first TableStep.
struct Table {
  static constexpr Text kType = "table";
  Text name;
  bool bulk = false;
  bool appended = false;
  std::vector<Text> families;
  std::vector<Number> regions;  // their ids, in key order
  std::vector<Text> split_keys;
  Number flush_bytes = 0;

  void fields(this auto& self, auto&& visit) {
    MRSCOPE_FIELD(name), MRSCOPE_FIELD(bulk), MRSCOPE_FIELD(appended), MRSCOPE_FIELD(families),
        MRSCOPE_FIELD(regions), MRSCOPE_FIELD(split_keys), MRSCOPE_FIELD(flush_bytes);
  }
};

}  // namespace mrscope::event
