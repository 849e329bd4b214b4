// The faults that a user asks for, and their notation: whom it strikes, how hard, and when.
//
//   --fail map:2x3        the first three attempts of map 2, each halfway
//   --slow 1:4            node 1, four times slower from the start
//   --kill 0-2@shuffle    nodes 0 to 2, as the shuffle begins
//   --kill reduce:0.1@12  attempt 1 of reducer 0, at heartbeat 12
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/job/stage.hpp"

namespace mrscope {

struct Fault {
  enum class Kind : std::uint8_t { kFail, kSlow, kKill, kRestart };
  enum class Target : std::uint8_t { kMap, kReduce, kNode };
  /// With no moment given, an attempt ends halfway and anything slows down from its start.
  using When = std::variant<std::monostate, Stage, std::int64_t>;

  Kind kind = Kind::kFail;
  Target target = Target::kNode;
  /// The task, or a row of nodes.
  std::int64_t first = 0;
  std::int64_t last = first;
  std::optional<std::int64_t> attempt;
  std::int64_t times = 1;
  double factor = 1;
  When when;

  /// As parse_faults() reads it.
  std::string text() const;
  bool operator==(const Fault&) const = default;
};

constexpr auto names_of(Fault::Kind /*unused*/) {
  return std::to_array<std::string_view>({"fail", "slow", "kill", "restart"});
}

/// A list with commas between. Nothing if any of it is not valid.
std::optional<std::vector<Fault>> parse_faults(Fault::Kind kind, std::string_view list);
std::string fault_list(const std::vector<Fault>& faults);
/// What valid ones look like.
std::string_view fault_examples(Fault::Kind kind);

struct Settings;
/// All that the settings name, chaos aside.
std::vector<Fault> faults_in(const Settings& settings);

}  // namespace mrscope
