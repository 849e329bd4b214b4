#include "core/engine/run_result.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace mrscope {

std::vector<const RunResult::Task*> RunResult::maps_in_file_order() const {
  std::vector<const Task*> ordered;
  for (const Task& task : tasks) {
    if (task.id.is_map()) {
      ordered.push_back(&task);
    }
  }
  std::ranges::stable_sort(ordered, {}, [](const Task* task) {
    return std::tuple(task->file.filename().string(), task->file.string(), task->split_start);
  });
  return ordered;
}

std::string report_json(const RunResult& result) {
  using Json = nlohmann::ordered_json;
  const auto milliseconds = [](Nanos time) { return static_cast<double>(time) / 1e6; };
  Json report = {{"job", result.job},
                 {"outcome", name_of(result.outcome)},
                 {"error", result.error},
                 {"maps", result.maps},
                 {"reducers", result.reducers},
                 {"threads", result.threads},
                 {"duration_ms", milliseconds(result.duration)},
                 {"splits", Json::array()},
                 {"spills_per_map", Json::array()},
                 {"counters", Json::object()},
                 {"job_counters", result.counters.own()},
                 {"tasks", Json::array()},
                 {"notes", result.notes}};
  for (const RunResult::Task* map : result.maps_in_file_order()) {
    report["splits"].push_back({{"file", map->file.filename().string()},
                                {"start", map->split_start},
                                {"length", map->split_length},
                                {"records", map->counters[Counter::kMapInputRecords]}});
    report["spills_per_map"].push_back(map->spills);
  }
  for (const CounterInfo& info : reported_counters(result.reducers)) {
    report["counters"][info.name] = result.counters[info.counter];
  }
  for (const RunResult::Task& task : result.tasks) {
    report["tasks"].push_back({{"kind", name_of(task.id.kind)},
                               {"task", task.id.index},
                               {"thread", task.thread},
                               {"start_ms", milliseconds(task.start)},
                               {"duration_ms", milliseconds(task.end - task.start)}});
  }
  if (const std::optional<ClusterResult>& cluster = result.cluster) {
    Json& about = report["cluster"] = {{"nodes", cluster->nodes},
                                       {"slots", cluster->slots},
                                       {"failed_fetches", cluster->failed_fetches}};
    for (const AttemptCount& count : cluster->counts) {
      about["counters"][count.name] = count.value;
    }
    for (const ClusterResult::Attempt& attempt : cluster->attempts) {
      about["attempts"].push_back({{"kind", name_of(attempt.task.kind)},
                                   {"task", attempt.task.index},
                                   {"attempt", attempt.attempt},
                                   {"node", attempt.node},
                                   {"cause", name_of(attempt.cause)},
                                   {"outcome", name_of(attempt.outcome)},
                                   {"why", attempt.why},
                                   {"start_ms", milliseconds(attempt.start)},
                                   {"duration_ms", milliseconds(attempt.duration())}});
    }
  }
  for (const event::Rate& rate : result.rates) {
    report["simulated"] = true;
    report["seconds"] = milliseconds(result.duration) / 1000;
    report["rates"].push_back({{"end_ms", milliseconds(rate.end_ns)},
                               {"input_bytes", rate.input_bytes},
                               {"shuffle_bytes", rate.shuffle_bytes},
                               {"output_bytes", rate.output_bytes}});
  }
  if (const std::optional<RunResult::Table>& table = result.table) {
    report["table"] = {{"name", table->name},
                       {"regions", table->regions},
                       {"log_bytes", table->written.log},
                       {"flush_bytes", table->written.flushes},
                       {"compaction_bytes", table->written.compactions},
                       {"bulk_bytes", table->written.bulk}};
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace mrscope
