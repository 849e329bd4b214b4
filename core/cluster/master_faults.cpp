// The half of Master that breaks things, and notices what is broken.
#include <cmath>

#include "core/cluster/master.hpp"

namespace mrscope {

using enum Fault::Kind;
using event::Killer, event::Outcome, event::What;

/// Takes each attempt's progress, and ends those whose time has come. Returns how far the job is.
Stage Master::watch_attempts() {
  Stage reached = Stage::kSplit;
  for (Slot slot = 0; slot < std::ssize(slots_); ++slot) {
    const event::Attempt* const attempt = chronicle_.running(slot);
    if (attempt == nullptr || !is_alive(attempt->node)) {
      continue;
    }
    if (slots_[slot].stalled) {  // it could not read its input
      ended(slot, *slots_[slot].stalled);
      continue;
    }
    progress_[slot] = machines_->progress(slot);
    chronicle_.mark_progress(slot, progress_[slot]);
    reached = std::max(reached, stage_of(attempt->task, progress_[slot], has_reducers_));
    if (const std::optional<Fault> fault = faults_.take_halfway(*attempt, progress_[slot])) {
      strike_attempt(*fault, slot);
    }
  }
  return reached;
}

void Master::strike(const Fault& fault) {
  bool has_struck = false;
  if (fault.target == Fault::Target::kNode) {
    for (std::int64_t node = fault.first; node <= fault.last && !outcome_; ++node) {
      if (is_alive(node) || fault.kind == kRestart) {
        has_struck = true;
        strike_node(fault, node);
      }
    }
  } else {
    for (Slot slot = 0; slot < std::ssize(slots_); ++slot) {
      const event::Attempt* const attempt = chronicle_.running(slot);
      if (attempt != nullptr && aims_at(fault, *attempt)) {
        has_struck = true;
        strike_attempt(fault, slot);
      }
    }
  }
  if (!has_struck) {
    faults_.missed(fault);
  }
}

void Master::strike_attempt(const Fault& fault, Slot slot) {
  if (fault.kind == kSlow) {
    slots_[slot].slowness = fault.factor;
    chronicle_.note({.what = What::kAttemptSlowed,
                     .node = topology_.node_of(slot),
                     .thread = slot,
                     .percent = std::lround(100 * fault.factor)});
  } else if (fault.kind == kFail) {
    halt(slot, Outcome::kFailed, Killer::kNone);
  } else {
    halt(slot, Outcome::kKilled, Killer::kUser);
  }
}

void Master::strike_node(const Fault& fault, std::int64_t node) {
  if (fault.kind == kSlow) {
    nodes_[node].slowness = fault.factor;
    chronicle_.note(
        {.what = What::kNodeSlowed, .node = node, .percent = std::lround(100 * fault.factor)});
    return;
  }
  event::Incident death{.what = fault.kind == kKill ? What::kNodeDied : What::kNodeRestarted,
                        .node = node};
  for (const event::Attempt* const map : outputs_) {
    if (has_reducers_ && map != nullptr && map->node == node) {
      death.maps.push_back(map->task.index);
      machines_->destroy_output(map->task.index);
    }
  }
  chronicle_.note(std::move(death));
  for (Slot slot = node * topology_.slots; topology_.node_of(slot) == node; ++slot) {
    if (chronicle_.running(slot) != nullptr && !slots_[slot].stalled) {
      slots_[slot].stalled = machines_->halt(slot, Outcome::kKilled);
    }
  }
  if (fault.kind == kKill) {
    nodes_[node].died = now_;
    silent_nodes_.push_back(node);
    return;
  }
  // A node that reports in afresh gives itself away at once.
  nodes_[node].died.reset();
  std::erase(silent_nodes_, node);
  tell(Scheduler::NodeLost{node});
  tell(Scheduler::NodeJoined{node});
}

void Master::notice_silent_nodes() {
  while (!silent_nodes_.empty() && !outcome_ &&
         now_ >= nodes_[silent_nodes_.front()].died.value() + node_expiry_) {
    const std::int64_t node = silent_nodes_.front();
    silent_nodes_.pop_front();
    chronicle_.note({.what = What::kNodeLost, .node = node});
    tell(Scheduler::NodeLost{node});
    if (scheduler_.live_nodes() == 0) {
      fail_job("every node is dead, so nothing is left to run the job. Kill fewer of them");
    }
  }
}

}  // namespace mrscope
