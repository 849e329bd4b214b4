#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <tuple>

#include "core/job/settings.hpp"
#include "core/trace/call_block.hpp"

namespace mrscope {

/// A trace file, read. Each type's events are in the order of their tasks, maps first, and within
/// a task in the order that they happened; so that order never depends on thread timing. Fetches
/// are in the order of their maps.
///
/// Of a task with several attempts, one counts: the one that succeeded, or else the last. It is the
/// last of the task's Attempt events, and all() and of() give only its work.
class Trace {
 public:
  /// Takes a trace file, or an output folder that has one. It keeps the file open, so that may be
  /// deleted afterwards.
  explicit Trace(const fs::path& path);

  const event::Job& job() const { return all<event::Job>().front(); }
  const event::JobEnd& end() const { return all<event::JobEnd>().front(); }
  bool has_nodes() const { return !all<event::Node>().empty(); }
  /// A simulation and a job history have none.
  bool has_records() const { return job().origin == event::Origin::kRun; }
  /// What would run this job again. It names the inputs by their absolute paths.
  Settings settings() const;

  template <class E>
  std::span<const E> all() const {
    return std::get<std::vector<E>>(events_);
  }

  template <class E>
  std::span<const E> of(TaskId task) const {
    return std::ranges::equal_range(all<E>(), task, {}, &E::task);
  }

  /// The work of the attempts that do not count, by task and attempt.
  template <class E>
  std::span<const E> abandoned() const {
    return std::get<std::vector<E>>(abandoned_);
  }

  /// The work of any one attempt.
  template <class E>
  std::span<const E> of(const event::OfTask& attempt) const {
    const auto id = [](const event::OfTask& each) { return std::pair(each.task, each.attempt); };
    const std::span<const E> counted = std::ranges::equal_range(all<E>(), id(attempt), {}, id);
    return counted.empty()
               ? std::span(std::ranges::equal_range(abandoned<E>(), id(attempt), {}, id))
               : counted;
  }

  /// The task's last event of a type, if it has one.
  template <class E>
  const E* last(TaskId task) const {
    const std::span<const E> events = of<E>(task);
    return events.empty() ? nullptr : &events.back();
  }

  std::int64_t call_count(std::int64_t reducer) const;
  /// The call's key lasts until a few hundred other blocks have been asked for. Not for two
  /// threads at once.
  const event::ReduceCall& call(std::int64_t reducer, std::int64_t index) const;
  /// How many of a reducer's calls had ended by then.
  std::int64_t calls_ended_by(std::int64_t reducer, Nanos time) const;

  void save_as(const fs::path& path) const;

 private:
  struct StoredBlock {
    CallBlockLabel label;
    ChunkReader::Chunk chunk;
  };

  template <class... E>
  static std::tuple<std::vector<E>...> lists_for(std::variant<E...>);

  void read_events(Bytes body);
  void sort_events();
  void set_aside_abandoned();
  void check_blocks() const;
  std::span<const StoredBlock> blocks_of(std::int64_t reducer) const;
  const CallBlock& unpacked(const StoredBlock& block) const;

  ChunkReader chunks_;
  std::vector<Buffer<char>> bodies_;  // what the events' text points into
  decltype(lists_for(event::Event())) events_;
  decltype(events_) abandoned_;
  std::vector<StoredBlock> blocks_;
  mutable std::map<const StoredBlock*, CallBlock> recent_blocks_;
  mutable std::map<const StoredBlock*, CallBlock> older_blocks_;
};

constexpr std::string_view kTraceFileName = "_trace.mrt";

/// The file itself, or where it would be in an output folder or a table store.
fs::path trace_file(const fs::path& path);

}  // namespace mrscope
