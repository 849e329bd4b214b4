#include "core/cluster/fault_plan.hpp"

#include <fmt/ranges.h>

#include <random>
#include <ranges>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"

namespace mrscope {
namespace {

using enum Fault::Kind;
using Target = Fault::Target;

bool has_reached(float progress, double mark) { return progress >= mark - 1e-4; }

std::string as_flag(const Fault& fault) {
  return fmt::format("--{} {}", name_of(fault.kind), fault.text());
}

void check(const Fault& fault, std::int64_t nodes, std::int64_t maps, std::int64_t reducers) {
  const auto [count, noun] = fault.target == Target::kNode  ? std::pair(nodes, "node")
                             : fault.target == Target::kMap ? std::pair(maps, "map")
                                                            : std::pair(reducers, "reducer");
  if (fault.last >= count) {
    throw Refusal("{}: there is no {} {}. This run has {}, numbered from 0", as_flag(fault), noun,
                  fault.last, counted(count, noun));
  }
  if (reducers == 0 &&
      (fault.when == Fault::When(Stage::kShuffle) || fault.when == Fault::When(Stage::kReduce))) {
    throw Refusal("{}: a job with no reducers has no such stage", as_flag(fault));
  }
}

/// Survivable: no task fails as often as its limit, and a copy of every block stays alive.
std::vector<Fault> pick_chaos(const Settings& settings, const Topology& topology,
                              std::int64_t maps) {
  std::mt19937_64 random(*settings.chaos);
  const auto below = [&](std::int64_t end) { return static_cast<std::int64_t>(random() % end); };
  const auto moment = [&]() -> Fault::When {
    constexpr std::array kStagesWithWork{Stage::kMap,     Stage::kSpill,   Stage::kCommit,
                                         Stage::kShuffle, Stage::kShuffle, Stage::kReduce};
    if (below(3) == 0) {
      return 1 + below(10);
    }
    return kStagesWithWork[below(settings.reducers > 0 ? kStagesWithWork.size() : 3)];
  };
  std::vector<Fault> faults;
  const std::int64_t tasks = maps + settings.reducers;
  const auto limits = Scheduler::Rules::of(settings, true).attempts;
  const std::int64_t first = tasks > 0 ? below(tasks) : 0;
  for (std::int64_t more = std::min(1 + below(3), tasks) - 1; more >= 0; --more) {
    const std::int64_t position = (first + (more * std::max<std::int64_t>(tasks / 3, 1))) % tasks;
    const bool is_map = position < maps;
    const std::int64_t spare = limits[is_map ? 0 : 1] - 1;
    faults.push_back({.kind = spare > 0 && below(5) > 0 ? kFail : kKill,
                      .target = is_map ? Target::kMap : Target::kReduce,
                      .first = is_map ? position : position - maps,
                      .times = spare > 1 && below(4) == 0 ? 1 + below(std::min(spare, 3L)) : 1});
  }
  if (below(2) == 0) {
    faults.push_back({.kind = kSlow,
                      .first = below(topology.nodes),
                      .factor = static_cast<double>(3 + below(4))});
  }
  const std::int64_t spare_nodes = std::min(settings.replication, topology.nodes) - 1;
  const std::int64_t victim = below(topology.nodes);
  for (std::int64_t kills = std::min((below(6) + 2) / 3, spare_nodes); kills > 0; --kills) {
    faults.push_back({.kind = kKill, .first = (victim + kills) % topology.nodes, .when = moment()});
  }
  if (below(4) == 0) {
    faults.push_back({.kind = kRestart, .first = victim, .when = moment()});
  }
  return faults;
}

}  // namespace

Stage stage_of(TaskId task, float progress, bool has_reducers) {
  if (!task.is_map()) {
    return has_reached(progress, 8.0 / 9)   ? Stage::kCommit
           : has_reached(progress, 2.0 / 3) ? Stage::kReduce
                                            : Stage::kShuffle;
  }
  return has_reached(progress, 5.0 / 6)   ? (has_reducers ? Stage::kMerge : Stage::kCommit)
         : has_reached(progress, 2.0 / 3) ? Stage::kSpill
         : has_reached(progress, 1.0 / 3) ? Stage::kMap
                                          : Stage::kSplit;
}

bool aims_at(const Fault& fault, const event::OfTask& attempt) {
  return fault.target == (attempt.task.is_map() ? Target::kMap : Target::kReduce) &&
         fault.first == attempt.task.index &&
         fault.attempt.value_or(attempt.attempt) == attempt.attempt;
}

FaultPlan::FaultPlan(const Settings& settings, const Topology& topology, std::int64_t maps)
    : waiting_(faults_in(settings)) {
  for (const Fault& fault : waiting_) {
    check(fault, topology.nodes, maps, settings.reducers);
  }
  if (settings.chaos) {
    picked_ = pick_chaos(settings, topology, maps);
    waiting_.append_range(picked_);
  }
}

std::vector<Fault> FaultPlan::take_due(double now, Stage reached) {
  const auto due = std::ranges::stable_partition(waiting_, [&](const Fault& fault) {
    if (const auto* const heartbeat = std::get_if<std::int64_t>(&fault.when)) {
      return now < static_cast<double>(*heartbeat);
    }
    const auto* const stage = std::get_if<Stage>(&fault.when);
    return stage != nullptr ? reached < *stage : fault.target != Target::kNode;
  });
  std::vector<Fault> faults(std::from_range, due);
  waiting_.erase(due.begin(), due.end());
  return faults;
}

std::optional<Fault> FaultPlan::take_at_launch(const event::OfTask& attempt) {
  return take_for(attempt, true);
}

/// A reducer's halfway lies in its reduce phase, so that it has written output to be thrown away.
std::optional<Fault> FaultPlan::take_halfway(const event::OfTask& attempt, float progress) {
  return has_reached(progress, attempt.task.is_map() ? 0.5 : 7.0 / 9) ? take_for(attempt, false)
                                                                      : std::nullopt;
}

std::optional<Fault> FaultPlan::take_for(const event::OfTask& attempt, bool slows) {
  for (std::vector<Fault>* const faults : {&repeats_, &waiting_}) {
    const auto found = std::ranges::find_if(*faults, [&](const Fault& fault) {
      return fault.when == Fault::When() && (fault.kind == kSlow) == slows &&
             aims_at(fault, attempt);
    });
    if (found != faults->end()) {
      Fault fault = *found;
      faults->erase(found);
      if (--fault.times > 0) {
        repeats_.push_back(fault);
      }
      return fault;
    }
  }
  return std::nullopt;
}

std::vector<std::string> FaultPlan::notes() const {
  std::vector<std::string> notes;
  if (!picked_.empty()) {
    notes.push_back(
        fmt::format("chaos picked {}", fmt::join(picked_ | std::views::transform(as_flag), " ")));
  }
  for (const Fault& fault : missed_) {
    notes.push_back(as_flag(fault) + " struck nothing: its target was not running then");
  }
  for (const Fault& fault : waiting_) {
    notes.push_back(as_flag(fault) + " never struck: the job ended first");
  }
  return notes;
}

}  // namespace mrscope
