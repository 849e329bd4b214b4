#include "core/cluster/speculator.hpp"

#include <algorithm>

namespace mrscope {

bool Speculator::may_back_up(std::int64_t running, std::int64_t running_backups) const {
  return finished_ >= 1 && finished_ * 20 >= tasks_ &&
         running_backups < std::max<std::int64_t>({10, tasks_ / 100, running / 10});
}

double Speculator::gain(double now, double start, float progress) const {
  const double own_end = start + ((now - start) / std::max(progress, 0.0001F));
  const double copy_end = now + (total_duration_ / static_cast<double>(finished_));
  return own_end - copy_end;
}

}  // namespace mrscope
