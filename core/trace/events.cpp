#include "core/trace/events.hpp"

#include <algorithm>

namespace mrscope::event {

std::vector<Named<Number>> listed(const Counters& counters) {
  std::vector<Named<Number>> list;
  for (const CounterInfo& info : kCounters) {
    if (counters[info.counter] != 0) {
      list.push_back({info.name, counters[info.counter]});
    }
  }
  for (const auto& [name, count] : counters.own()) {
    list.push_back({name, count});
  }
  return list;
}

Counters counters_of(const std::vector<Named<Number>>& listed) {
  Counters counters;
  for (const auto& [name, count] : listed) {
    counters.named(name) = count;
  }
  return counters;
}

const Node* node_of_thread(std::span<const Node> nodes, Number thread) {
  const auto after = std::ranges::upper_bound(nodes, thread, {}, &Node::first_thread);
  return after == nodes.begin() ? nullptr : &*std::prev(after);
}

}  // namespace mrscope::event
