#include "core/trace/consistency.hpp"

#include "core/job/limits.hpp"
#include "core/trace/stored_calls.hpp"

namespace mrscope {
namespace {

/// Nine years.
constexpr Nanos kLatestTime = Nanos{1} << 58;

void check_time(Nanos time) {
  require(time >= 0);
  if (time > kLatestTime) {
    throw TooLarge();
  }
}

/// How a field's numbers are checked, which its name tells.
enum class Sense : std::uint8_t { kTime, kAmount, kPlace, kAny };

Sense sense_of(std::string_view field) {
  // Nothing adds these up, and -1 stands for none.
  constexpr auto kPlaces = std::to_array<std::string_view>(
      {"start", "offset", "first_byte", "end_byte", "at", "column", "thread", "checksum"});
  return field.ends_with("_ns")                  ? Sense::kTime
         : std::ranges::contains(kPlaces, field) ? Sense::kPlace
         : field == "hash"                       ? Sense::kAny
                                                 : Sense::kAmount;
}

/// Of one field, over all events of a type.
struct FieldCheck {
  void operator()(std::int64_t number) {
    if (sense == Sense::kAmount) {
      require(number >= 0 || may_fall);
      tally.add(number);
    } else if (sense == Sense::kPlace) {
      require(number >= -1);
      Tally().add(number);
    } else if (sense == Sense::kTime) {
      check_time(number);
    }
  }
  /// A job may count downwards.
  void operator()(const event::Named<event::Number>& counter) { tally.add(counter.value); }
  template <class T>
  void operator()(const std::vector<T>& list) {
    for (const T& item : list) {
      (*this)(item);
    }
  }
  void operator()(const auto& /*no number*/) {}

  Sense sense;
  bool may_fall;
  Tally tally;
};

template <class E>
void check_numbers(std::span<const E> events) {
  std::vector<FieldCheck> checks;
  const E blank{};
  event::visit_fields(blank, [&](std::string_view name, const auto& /*field*/) {
    // A simulation takes back the bytes of an attempt that is lost.
    checks.emplace_back(sense_of(name), std::is_same_v<E, event::Rate>);
  });
  for (const E& event : events) {
    event::visit_fields(event, [check = checks.data()](auto /*name*/, const auto& field) mutable {
      (*check++)(field);
    });
  }
}

void check_tasks(const Trace& trace) {
  const std::int64_t maps = trace.job().maps;
  const std::int64_t reducers = trace.job().reducers;
  require(is_index(maps, limits::kMaps + 1) && is_index(reducers, limits::kReducers + 1));
  require(maps * reducers <= limits::kFetches || !trace.has_records());
  event::each_type([&]<class E>(std::type_identity<E>, std::size_t /*tag*/) {
    for (const E& event : trace.all<E>()) {
      if constexpr (std::is_base_of_v<event::OfTask, E>) {
        require(is_index(event.task.index, event.task.is_map() ? maps : reducers) &&
                event.attempt <= INT32_MAX);
      }
      if constexpr (requires { event.partition; }) {
        require(is_index(event.partition, std::max<std::int64_t>(reducers, 1)));
      }
    }
  });
  require(std::ssize(trace.all<event::Split>()) == maps);
  for (std::int64_t map = 0; const event::Split& split : trace.all<event::Split>()) {
    require(split.task == TaskId::map(map++) && split.start >= 0 &&
            is_index(split.input, std::ssize(trace.all<event::Input>())));
  }
  for (const event::Fetch& fetch : trace.all<event::Fetch>()) {
    require(!fetch.task.is_map() && is_index(fetch.map, maps));
  }
}

/// Whether each kind of work was done by a task that does such work.
void check_work(const Trace& trace) {
  const auto is_of_map = [](const event::OfTask& work) { return work.task.is_map(); };
  require(std::ranges::all_of(trace.all<event::Read>(), is_of_map) &&
          std::ranges::all_of(trace.all<event::Line>(), is_of_map) &&
          std::ranges::all_of(trace.all<event::Spill>(), is_of_map) &&
          std::ranges::none_of(trace.all<event::HeavyKey>(), is_of_map));
  for (const event::Record& record : trace.all<event::Record>()) {
    require(is_of_map(record) == (record.place < event::Place::kReduceInput));
  }
  require(trace.has_records() || (!trace.job().detailed && trace.all<event::Table>().empty() &&
                                  trace.all<event::Heartbeat>().empty()));
}

void check_table(const Trace& trace) {
  using enum event::TableAction;
  for (const event::Table& table : trace.all<event::Table>()) {
    require(table.regions.size() == table.split_keys.size() + 1);
  }
  for (const event::TableStep& step : trace.all<event::TableStep>()) {
    require(!step.task.is_map() && trace.all<event::Table>().size() == 1 &&
            (step.action != kSplit || step.outputs.size() == 2) &&
            ((step.action != kLoad && step.action != kLoadPiece) || !step.outputs.empty()));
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
  event::each_type(
      [&]<class E>(std::type_identity<E>, std::size_t /*tag*/) { check_numbers(trace.all<E>()); });
  check_tasks(trace);
  check_work(trace);
  check_table(trace);
  check_cluster(trace);
}

CallBlockLabel check_calls(CallBlockLabel label, Bytes body, Tally& tally) {
  check_numbers<CallBlockLabel>({&label, 1});
  require(label.calls > 0 && label.calls <= kCallsInBlock && label.start <= label.end);
  Decoder decoder(body);
  for (std::int64_t left = label.calls; left > 0; --left) {
    const StoredCall call = StoredCall::take(decoder);
    tally.add(call.values + call.outputs);
    label.values_before += call.values;
    label.outputs_before += call.outputs;
  }
  label.first_call += label.calls;
  return label;
}

}  // namespace mrscope
