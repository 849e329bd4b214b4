#pragma once

#include <fmt/format.h>

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace mrscope {

enum class TaskKind : std::uint8_t { kMap, kReduce };

constexpr auto names_of(TaskKind /*unused*/) {
  return std::to_array<std::string_view>({"map", "reduce"});
}

/// The word for an enumerator. Every enum in a trace has a names_of().
template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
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

}  // namespace mrscope
