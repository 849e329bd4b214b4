#include "core/trace/consistency.hpp"

#include "core/job/limits.hpp"

namespace mrscope {
namespace {

void check_tasks(const Trace& trace) {
  const std::int64_t maps = trace.job().maps;
  const std::int64_t reducers = trace.job().reducers;
  require(is_index(maps, limits::kMaps + 1) && is_index(reducers, limits::kReducers + 1));
  event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    for (const E& event : trace.all<E>()) {
      if constexpr (std::is_base_of_v<event::OfTask, E>) {
        require(is_index(event.task.index, event.task.is_map() ? maps : reducers));
      }
      if constexpr (requires { event.partition; }) {
        require(is_index(event.partition, std::max<std::int64_t>(reducers, 1)));
      }
    }
  });
  require(std::ssize(trace.all<event::Split>()) == maps);
  for (std::int64_t map = 0; const event::Split& split : trace.all<event::Split>()) {
    require(split.task == TaskId::map(map++) && split.start >= 0 && split.length >= 0 &&
            is_index(split.input, std::ssize(trace.all<event::Input>())));
  }
  for (const event::Fetch& fetch : trace.all<event::Fetch>()) {
    require(!fetch.task.is_map() && is_index(fetch.map, maps));
  }
}

void check_table(const Trace& trace) {
  for (const event::Table& table : trace.all<event::Table>()) {
    require(table.regions.size() == table.split_keys.size() + 1);
  }
  for (const event::TableStep& step : trace.all<event::TableStep>()) {
    require(!step.task.is_map() && trace.all<event::Table>().size() == 1 &&
            (step.action != event::TableAction::kSplit || step.outputs.size() == 2));
  }
}

void check_cluster(const Trace& trace) {
  const std::int64_t threads = trace.job().threads;
  require(threads > 0 && threads <= (trace.has_records() ? limits::kThreads : limits::kSlots));
  std::int64_t slots = 0;
  for (const event::Node& node : trace.all<event::Node>()) {
    require(node.first_thread == slots && is_index(node.threads - 1, threads));
    slots += node.threads;
  }
  require(slots == threads || (slots == 0 && trace.has_records()));

  const auto is_node = [nodes = std::ssize(trace.all<event::Node>())](std::int64_t node) {
    return is_index(node, std::max<std::int64_t>(nodes, 1));
  };
  const auto is_map = [&](std::int64_t map) { return is_index(map, trace.job().maps); };
  for (const event::Split& split : trace.all<event::Split>()) {
    require(std::ranges::all_of(split.replicas, is_node));
  }
  for (const event::Attempt& attempt : trace.all<event::Attempt>()) {
    require(is_index(attempt.thread, threads) && is_node(attempt.node) &&
            is_node(attempt.input_node) && attempt.progress.size() == attempt.progress_ns.size());
  }
  for (const event::Incident& incident : trace.all<event::Incident>()) {
    require(trace.has_nodes() && is_node(incident.node) && incident.thread < threads &&
            std::ranges::all_of(incident.maps, is_map));
  }
}

}  // namespace

void check_consistency(const Trace& trace) {
  require(trace.all<event::Job>().size() == 1 && trace.all<event::JobEnd>().size() == 1);
  require(trace.job().buffer_bytes > 0);
  check_tasks(trace);
  check_table(trace);
  check_cluster(trace);
}

}  // namespace mrscope
