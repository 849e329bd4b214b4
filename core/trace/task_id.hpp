#pragma once

#include <fmt/format.h>

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enum_names.hpp"

namespace mrscope {

enum class TaskKind : std::uint8_t { kMap, kReduce };

constexpr auto names_of(TaskKind /*unused*/) {
  return std::to_array<std::string_view>({"map", "reduce"});
}

struct TaskId {
  TaskKind kind = TaskKind::kMap;
  std::int64_t index = 0;

  static TaskId map(std::int64_t index) { return {TaskKind::kMap, index}; }
  static TaskId reduce(std::int64_t index) { return {TaskKind::kReduce, index}; }

  bool is_map() const { return kind == TaskKind::kMap; }
  /// "map 2"
  std::string name() const { return fmt::format("{} {}", name_of(kind), index); }
  auto operator<=>(const TaskId&) const = default;
};

/// Maps, then reducers.
inline std::vector<TaskId> all_tasks(std::int64_t maps, std::int64_t reducers) {
  std::vector<TaskId> tasks;
  for (std::int64_t position = 0; position < maps + reducers; ++position) {
    tasks.push_back(position < maps ? TaskId::map(position) : TaskId::reduce(position - maps));
  }
  return tasks;
}

}  // namespace mrscope
