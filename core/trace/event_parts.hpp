// What events are made of. events.hpp has the rules for changing them.
#pragma once

#include <vector>

#include "core/base/clock.hpp"
#include "core/job/counters.hpp"
#include "core/trace/task_id.hpp"

// Calls `visit("name", field)` for each of an event's fields.
#define MRSCOPE_FIELD(name) visit(#name, self.name)

namespace mrscope::event {

using Number = std::int64_t;
using Text = std::string_view;

template <class T>
struct Named {
  Text name;
  T value{};
};

std::vector<Named<Number>> listed(const Counters& counters);
Counters counters_of(const std::vector<Named<Number>>& listed);

enum class Outcome : std::uint8_t { kSucceeded, kFailed, kKilled };
constexpr auto names_of(Outcome /*unused*/) {
  return std::to_array<Text>({"succeeded", "failed", "killed"});
}

/// The start of every event that belongs to one task. It is stored as `kind`, `task` and
/// `attempt`.
struct OfTask {
  TaskId task;
  Number attempt = 0;
};

/// Nanoseconds since the job began. Stored as `start_ns` and `end_ns`.
struct Timed : OfTask {
  Nanos start = 0;
  Nanos end = 0;

  Nanos duration() const { return end - start; }
};

}  // namespace mrscope::event
