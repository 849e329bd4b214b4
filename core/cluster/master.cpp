#include "core/cluster/master.hpp"

#include <fmt/ranges.h>

namespace mrscope {

using event::Killer, event::Outcome, event::What;

Master::Master(const Settings& settings, const Topology& topology, std::span<const TaskId> tasks,
               std::int64_t maps, std::function<Nanos()> clock)
    : topology_(topology),
      scheduler_(tasks, topology, Scheduler::Rules::of(settings, topology.is_cluster)),
      faults_(topology.is_cluster ? settings : Settings(), topology, maps),
      chronicle_(topology, std::move(clock)),
      has_reducers_(settings.reducers > 0),
      node_expiry_(static_cast<double>(settings.node_expiry_ms) / 1000),
      nodes_(topology.nodes),
      slots_(topology.all_slots()),
      progress_(topology.all_slots()),
      outputs_(maps) {}

void Master::advance_to(double now) {
  now_ = now;
  chronicle_.note_heartbeat();
}

void Master::heartbeat() {
  if (!topology_.is_cluster) {
    return tell(Scheduler::Heartbeat{progress_});
  }
  Stage reached = watch_attempts();
  notice_silent_nodes();
  const std::size_t launched = chronicle_.attempts().size();
  tell(Scheduler::Heartbeat{progress_});
  for (std::size_t index = launched; index < chronicle_.attempts().size(); ++index) {
    reached = std::max(reached, stage_of(chronicle_.attempts()[index].task, 0, has_reducers_));
  }
  if (!outcome_) {
    for (const Fault& fault : faults_.take_due(now_, reached)) {
      strike(fault);
    }
  }
}

void Master::ended(Slot slot, Report report) {
  const bool is_hopeless = report.is_hopeless;
  last_ended_ = &chronicle_.end(slot, std::move(report));
  const Outcome outcome = last_ended_->outcome;
  slots_[slot] = {};
  progress_[slot] = 0;
  if (is_hopeless) {
    fail_job(std::string(last_ended_->error));
  }
  tell(Scheduler::AttemptEnded{slot, outcome});
  if (!failure_.empty()) {
    cancel();
  }
}

void Master::fetched(Slot slot, std::vector<std::int64_t> maps) {
  note(What::kFetched, slot, std::move(maps));
}

void Master::fetch_failed(Slot slot, const std::vector<std::int64_t>& maps) {
  note(What::kFetchFailed, slot, maps);
  for (const std::int64_t map : maps) {
    tell(Scheduler::FetchFailed{map});
  }
}

void Master::copied(Slot slot) { note(What::kCopied, slot); }

double Master::slowness(Slot slot) const {
  return nodes_[topology_.node_of(slot)].slowness * slots_[slot].slowness;
}

void Master::note(What what, Slot slot, std::vector<std::int64_t> maps) {
  chronicle_.note(
      {.what = what, .node = topology_.node_of(slot), .thread = slot, .maps = std::move(maps)});
}

void Master::tell(const Scheduler::Event& event) {
  for (const Scheduler::Command& command : scheduler_.on(event, now_)) {
    obey(command);
  }
}

void Master::obey(const Scheduler::Command& command) {
  using enum Scheduler::Command::Kind;
  const TaskId task = command.task;
  switch (command.kind) {
    case kLaunch:
      return launch(command);
    case kKill:
      return halt(command.slot, Outcome::kKilled, command.killer);
    case kCommitTask:
      if (task.is_map()) {
        outputs_[task.index] = last_ended_;
      }
      try {
        machines_->commit(command.slot);
      } catch (const std::exception& problem) {
        failure_ = fmt::format("{} could not commit: {}", task.name(), problem.what());
      }
      return;
    case kForgetOutput: {
      event::Attempt& attempt = *std::exchange(outputs_[task.index], nullptr);
      attempt.outcome = Outcome::kKilled;
      attempt.killed_by = Killer::kOutputLost;
      chronicle_.note({.what = What::kOutputLost, .node = attempt.node, .maps = {task.index}});
      return machines_->withdraw_output(task.index);
    }
    case kFailJob:
      failure_ = command.attempt == 1 && !topology_.is_cluster
                     ? last_ended_->error
                     : fmt::format(
                           "{} failed {}, which is the limit of mapreduce.{}.maxattempts. "
                           "Its last error: {}",
                           task.name(),
                           command.attempt == 1 ? "once" : fmt::format("{} times", command.attempt),
                           name_of(task.kind), last_ended_->error);
      return;
    case kCommitJob:
      outcome_ = failure_.empty() ? Outcome::kSucceeded : Outcome::kFailed;
      return;
    case kAbortJob:
      outcome_ = failure_.empty() ? Outcome::kKilled : Outcome::kFailed;
  }
}

void Master::launch(const Scheduler::Command& command) {
  const Slot slot = command.slot;
  event::Attempt& attempt = chronicle_.begin(command.task, command.attempt, slot, command.cause);
  const bool has_input = find_input(attempt);
  if (!is_alive(attempt.node)) {
    slots_[slot].stalled.emplace();
  } else if (!has_input) {
    slots_[slot].stalled = {
        Outcome::kFailed,
        fmt::format("its block is lost: every node that held a copy is dead ({}). More copies are "
                    "kept with -D dfs.replication",
                    fmt::join(topology_.replicas[attempt.task.index], ", "))};
  } else {
    machines_->launch(attempt);
    if (const std::optional<Fault> fault = faults_.take_at_launch(attempt)) {
      strike_attempt(*fault, slot);
    }
  }
}

bool Master::find_input(event::Attempt& attempt) const {
  if (!topology_.is_cluster || !attempt.task.is_map()) {
    return true;
  }
  for (const std::int64_t holder : topology_.replicas[attempt.task.index]) {
    const event::Locality locality = topology_.distance(attempt.node, holder);
    if ((is_alive(holder) || holder == attempt.node) &&
        (attempt.locality == event::Locality::kNone || locality < attempt.locality)) {
      attempt.locality = locality;
      attempt.input_node = holder;
    }
  }
  return attempt.locality != event::Locality::kNone;
}

void Master::halt(Slot slot, Outcome outcome, Killer killer) {
  event::Attempt* const attempt = chronicle_.running(slot);
  if (attempt == nullptr) {
    return;  // it ended on an earlier command of the same answer
  }
  attempt->killed_by = killer;
  std::optional<Report> report =
      slots_[slot].stalled.or_else([&] { return machines_->halt(slot, outcome); });
  if (report) {
    report->outcome = outcome;
    report->is_hopeless = false;
    report->error = outcome == Outcome::kFailed ? "it was told to fail" : "";
    ended(slot, *std::move(report));
  }
}

void Master::fail_job(std::string why) {
  if (failure_.empty()) {
    failure_ = std::move(why);
  }
  cancel();
}

}  // namespace mrscope
