#include "core/simulator/simulate.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/numbers.hpp"
#include "core/engine/job_plan.hpp"
#include "core/job/limits.hpp"
#include "core/simulator/simulated_machines.hpp"

namespace mrscope {
namespace {

using event::Outcome;

/// The simulator visits every slot in every second.
constexpr double kMostSlotSeconds = 2e8;
constexpr std::int64_t kCheapestSecond = 40;  // in slots

/// With no cluster named, it is one machine that runs as this engine does with no --nodes.
Settings with_cluster(Settings settings) {
  if (!settings.is_on_cluster() && settings.threads > 0) {
    settings.nodes = 1;
    settings.slots = settings.threads;
    settings.slow_start = 1;
  }
  return settings;
}

Topology make_topology(const Settings& settings, const Model& model, std::int64_t maps) {
  Topology topology = Topology::of_cluster(settings, maps);
  topology.reduce_slots = static_cast<std::int64_t>(model.reduce_slots);
  if (topology.reduce_slots >= topology.slots) {
    throw Refusal("reduce_slots = {} leaves none of a node's {} for maps. Raise slots",
                  topology.reduce_slots, counted(topology.slots, "slot"));
  }
  if (topology.all_slots() > limits::kSlots) {
    throw Refusal("{} of {} pass the limit of {} slots", counted(topology.nodes, "node"),
                  counted(topology.slots, "slot"), format_count(limits::kSlots));
  }
  return topology;
}

class Simulation {
 public:
  explicit Simulation(const Settings& asked)
      : asked_(asked),
        settings_(with_cluster(asked)),
        model_(Model::of(asked)),
        splits_(plan_splits(
            std::vector<InputFile>{{.name = "simulated input", .size = std::llround(model_.input)}},
            settings_)),
        topology_(make_topology(settings_, model_, std::ssize(splits_))),
        tasks_(all_tasks(std::ssize(splits_), settings_.reducers)),
        trace_(asked.trace.empty() ? nullptr : std::make_unique<ChunkWriter>(scratch_ / "trace")),
        recorder_(trace_.get(), {}),
        machines_(model_, settings_, topology_, splits_, recorder_),
        master_(settings_, topology_, tasks_, std::ssize(splits_),
                [this] { return machines_.now_ns(); }) {
    master_.attach(machines_);
  }

  RunResult run(const RunControl& control) {
    check_length(least_seconds());
    master_.advance_to(machines_.now());
    for (master_.heartbeat(); !master_.outcome(); master_.heartbeat()) {
      check_length(machines_.now() - model_.job_startup);
      control.cancel != nullptr && *control.cancel ? master_.cancel() : machines_.step(master_);
    }
    RunResult result{.job = settings_.job,
                     .outcome = *master_.outcome(),
                     .error = master_.outcome() == Outcome::kKilled
                                  ? "the simulation was interrupted"
                                  : master_.failure(),
                     .notes = master_.faults().notes(),
                     .maps = std::ssize(splits_),
                     .reducers = settings_.reducers,
                     .threads = topology_.all_slots(),
                     .duration = master_.chronicle().now() + std::llround(model_.job_cleanup * 1e9),
                     .cluster = ClusterResult::of(master_, topology_),
                     .rates = machines_.rates()};
    result.notes.append_range(unhonoured_in_simulation(asked_));
    result.counters = result.succeeded() ? machines_.counters() : Counters();
    if (trace_ && result.outcome != Outcome::kKilled) {
      write_trace(result);
      result.trace_file = asked_.trace;
    }
    return result;
  }

 private:
  double least_seconds() const {
    const double map = machines_.seconds_alone(TaskId::map(0));
    const double reducer = settings_.reducers > 0 ? machines_.seconds_alone(TaskId::reduce(0)) : 0;
    const double all = (map * static_cast<double>(splits_.size())) +
                       (reducer * static_cast<double>(settings_.reducers));
    return std::max({map, reducer, all / static_cast<double>(topology_.all_slots())});
  }

  void check_length(double seconds) const {
    const double most =
        kMostSlotSeconds / static_cast<double>(std::max(topology_.all_slots(), kCheapestSecond));
    if (seconds > most) {
      throw Refusal(
          "this job would take more than {} s, which is the limit for a simulation of {}. Give it "
          "less input, more reducers or faster rates",
          format_count(std::llround(most)), counted(topology_.all_slots(), "slot"));
    }
  }

  void write_trace(const RunResult& result) {
    Settings stated = asked_;
    model_.write_to(stated);
    const auto changes = stated.changes();
    event::Job job{.name = result.job,
                   .started_unix_ms = unix_milliseconds(),
                   .maps = result.maps,
                   .reducers = result.reducers,
                   .threads = result.threads,
                   .buffer_bytes = settings_.buffer_bytes,
                   .origin = event::Origin::kSimulation};
    for (const auto& [name, value] : changes) {
      job.settings.push_back({name, value});
    }
    recorder_.record(job);
    recorder_.record(event::Input{.name = "simulated input", .bytes = std::llround(model_.input)});
    record_splits(splits_, topology_, recorder_);
    master_.chronicle().record(recorder_);
    for (const event::Rate& rate : result.rates) {
      recorder_.record(rate);
    }
    recorder_.record(result.end_event(result.duration));
    recorder_.flush();
    trace_->finish();
    const File written = File::open(scratch_ / "trace");
    replace_file(asked_.trace, [&](File& copy) { copy.append_from(written, 0, written.size()); });
  }

  const Settings& asked_;
  Settings settings_;
  Model model_;
  std::vector<Split> splits_;
  Topology topology_;
  std::vector<TaskId> tasks_;
  TemporaryFolder scratch_;
  std::unique_ptr<ChunkWriter> trace_;
  Recorder recorder_;
  SimulatedMachines machines_;
  Master master_;
};

}  // namespace

std::vector<std::string> unhonoured_in_simulation(Settings settings) {
  std::erase_if(settings.properties,
                [](const auto& property) { return property.first.starts_with(kModelPrefix); });
  settings.nodes = 1;
  return unhonoured_properties({}, settings);
}

RunResult simulate(const Settings& settings, const RunControl& control) {
  check_side_files(settings, {}, {});
  RunResult result = Simulation(settings).run(control);
  if (!settings.report.empty()) {
    write_file(settings.report, report_json(result));
  }
  return result;
}

}  // namespace mrscope
