#include "core/lesson/cluster_facts.hpp"

#include <cmath>

#include "core/lesson/place.hpp"
#include "core/replay/cluster_state.hpp"

namespace mrscope {
namespace {

using In = Fact::Arguments;
using Run = const Replay&;

Run on_cluster(Run run) {
  return run.trace().has_nodes() ? run : throw Absent("the run has no nodes");
}

Moment moment_in(Run run, In in) {
  try {
    return {find_place(on_cluster(run), text_of(in.front()))};
  } catch (const Refusal& refusal) {
    throw Absent("{}", refusal.what());
  }
}

Nanos time_in(Run run, In in) { return run.cluster_time(moment_in(run, in)); }

const Happening& happening_in(Run run, In in) {
  const Happening* const happening = run.happening_at(moment_in(run, in));
  return happening != nullptr ? *happening
                              : throw Absent("nothing has happened on the cluster by then");
}

const event::Attempt& attempt_in(Run run, In in) {
  const event::Attempt* const attempt = happening_in(run, in).attempt;
  return attempt != nullptr ? *attempt : throw Absent("{} is about no task", text_of(in.front()));
}

Value percent(double part) { return std::nearbyint(100 * part); }

/// Of the attempt that was ahead, among the other attempts of that step's task.
Value rival_percent(Run run, In in) {
  const event::Attempt& attempt = attempt_in(run, in);
  const Nanos time = time_in(run, in);
  float most = 0;
  for (const event::Attempt& other : run.trace().of<event::Attempt>(attempt.task)) {
    most = &other == &attempt ? most : std::max(most, progress_at(run.trace(), other, time));
  }
  return percent(most);
}

Value calls_by(Run run, In in) {
  const Nanos time = time_in(run, in);
  std::int64_t calls = 0;
  for (std::int64_t reducer = 0; reducer < run.job().reducers; ++reducer) {
    calls += run.trace().calls_ended_by(reducer, time);
  }
  return figure(calls);
}

Value finished(Run run, In in, TaskKind kind) {
  const Nanos time = time_in(run, in);
  return figure(ClusterState(run).finished(kind, time));
}

constexpr auto kFacts = std::to_array<Fact>({
    {"nodes", "", [](Run run, In) { return figure(run.trace().all<event::Node>().size()); }},
    {"reruns", "",
     [](Run run, In) {
       return figure(std::ranges::count(run.trace().all<event::Attempt>(), event::Cause::kRerun,
                                        &event::Attempt::cause));
     }},
    {"time", "place",
     [](Run run, In in) {
       return figure(run.heartbeat_at(time_in(run, in) - (run.trace().has_records() ? 0 : 1)));
     }},
    {"node", "place",
     [](Run run, In in) {
       const Happening& happening = happening_in(run, in);
       return figure(happening.incident != nullptr ? happening.incident->node
                                                   : happening.attempt->node);
     }},
    {"task", "place", [](Run run, In in) { return figure(attempt_in(run, in).task.index); }},
    {"percent", "place",
     [](Run run, In in) {
       return percent(progress_at(run.trace(), attempt_in(run, in), time_in(run, in)));
     }},
    {"rival_percent", "place", rival_percent},
    {"map_percent", "place",
     [](Run run, In in) { return percent(job_progress(run, TaskKind::kMap, time_in(run, in))); }},
    {"reduce_percent", "place",
     [](Run run, In in) {
       return percent(job_progress(run, TaskKind::kReduce, time_in(run, in)));
     }},
    {"maps_done", "place", [](Run run, In in) { return finished(run, in, TaskKind::kMap); }},
    {"reducers_done", "place", [](Run run, In in) { return finished(run, in, TaskKind::kReduce); }},
    {"calls_by", "place", calls_by},
});

}  // namespace

std::span<const Fact> cluster_facts() { return kFacts; }

double job_progress(const Replay& replay, TaskKind kind, Nanos time) {
  std::vector<float> tasks(kind == TaskKind::kMap ? replay.job().maps : replay.job().reducers);
  for (const event::Attempt& attempt : replay.trace().all<event::Attempt>()) {
    if (attempt.task.kind == kind && attempt.start <= time &&
        (attempt.end > time || attempt.has_finished())) {
      float& task = tasks[attempt.task.index];
      task = std::max(task, progress_at(replay.trace(), attempt, time));
    }
  }
  return std::ranges::fold_left(tasks, 0.0, std::plus()) /
         static_cast<double>(std::max<std::size_t>(tasks.size(), 1));
}

}  // namespace mrscope
