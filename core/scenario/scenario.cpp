#include "core/scenario/scenario.hpp"

#include "core/base/error.hpp"
#include "core/external/load_job.hpp"

namespace mrscope {

bool runs_user_code(const Scenario& scenario) {
  return is_user_code(scenario.settings.job) || std::ranges::any_of(scenario.then, runs_user_code);
}

void require_trust(const Scenario& scenario) {
  if (runs_user_code(scenario) && !scenario.trusted) {
    throw Refusal(
        "this would run the job's own code, with all your rights. If you trust where it "
        "came from, add --trust");
  }
}

std::optional<Scenario> compared_variant(const Scenario& scenario) {
  if (scenario.compare.empty()) {
    return std::nullopt;
  }
  Scenario variant = scenario;
  for (const auto& [name, value] : std::exchange(variant.compare, {})) {
    variant.settings.set(name, value);
  }
  return variant;
}

}  // namespace mrscope
