// A table's regions, log, memstores and files at one moment, worked out from the trace's steps.
#pragma once

#include "core/replay/replay.hpp"
#include "core/trace/table_bytes.hpp"

namespace mrscope {

struct TableState {
  using Steps = std::vector<const event::TableStep*>;

  struct Region {
    std::int64_t id = 0;
    std::string_view start;
    /// What this run wrote to it. A daughter of a split starts from nothing.
    std::int64_t puts = 0;
    std::int64_t cells = 0;
    /// The Puts since its last flush, as they came.
    Steps memstore;
    /// The step that gave it each file, oldest first.
    Steps files;

    std::int64_t memstore_bytes() const {
      return memstore.empty() ? 0 : memstore.back()->memstore_bytes;
    }
  };

  /// After the first `steps` of a trace that has a table. A region is never shown without the
  /// files that it inherits, so those steps count as a part of the one before.
  TableState(const Trace& trace, std::int64_t steps);

  /// Null for an id that is not there, or no longer.
  const Region* find(std::int64_t id) const;
  /// The Puts that a crash would now lose from memory, and that the log would bring back.
  Steps unflushed() const;

  std::vector<Region> regions;  // in key order
  TableBytes written;

 private:
  void apply(const event::TableStep& step);
};

/// Null unless the job came as far as loading a table.
const event::Table* table_of(const Trace& trace);
bool is_bulk_load(const Trace& trace);

/// How many of the trace's table steps have happened.
std::int64_t table_steps_done(const Replay& replay, const Moment& moment);

/// What the whole run wrote to its table.
TableBytes table_bytes(const Trace& trace);

}  // namespace mrscope
