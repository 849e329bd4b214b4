#include "core/trace/attempt_counts.hpp"

#include <algorithm>
#include <functional>

namespace mrscope {

std::vector<AttemptCount> count_attempts(std::span<const event::Attempt> attempts) {
  using enum TaskKind;
  using event::Attempt, event::Cause, event::Locality, event::Outcome;
  const auto count = [&](TaskKind kind, auto field, auto value) {
    return std::ranges::count_if(attempts, [&](const Attempt& attempt) {
      return attempt.task.kind == kind && std::invoke(field, attempt) == value;
    });
  };
  const auto any = [](const Attempt& /*unused*/) { return true; };
  return {
      {"NUM_FAILED_MAPS", "Failed map tasks", count(kMap, &Attempt::outcome, Outcome::kFailed)},
      {"NUM_FAILED_REDUCES", "Failed reduce tasks",
       count(kReduce, &Attempt::outcome, Outcome::kFailed)},
      {"NUM_KILLED_MAPS", "Killed map tasks", count(kMap, &Attempt::outcome, Outcome::kKilled)},
      {"NUM_KILLED_REDUCES", "Killed reduce tasks",
       count(kReduce, &Attempt::outcome, Outcome::kKilled)},
      {"TOTAL_LAUNCHED_MAPS", "Launched map tasks", count(kMap, any, true)},
      {"TOTAL_LAUNCHED_REDUCES", "Launched reduce tasks", count(kReduce, any, true)},
      {"OTHER_LOCAL_MAPS", "Other local map tasks",
       count(kMap, &Attempt::locality, Locality::kRemote)},
      {"DATA_LOCAL_MAPS", "Data-local map tasks", count(kMap, &Attempt::locality, Locality::kNode)},
      {"RACK_LOCAL_MAPS", "Rack-local map tasks", count(kMap, &Attempt::locality, Locality::kRack)},
      {"BACKUP_MAPS", "Backup map tasks", count(kMap, &Attempt::cause, Cause::kBackup)},
      {"BACKUP_REDUCES", "Backup reduce tasks", count(kReduce, &Attempt::cause, Cause::kBackup)},
  };
}

}  // namespace mrscope
