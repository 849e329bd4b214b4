#include "core/job/counters.hpp"

#include <algorithm>
#include <iterator>

namespace mrscope {

std::int64_t& Counters::named(std::string_view name) {
  if (const auto own = own_.find(name); own != own_.end()) {
    return own->second;
  }
  const auto* const info = std::ranges::find(kCounters, name, &CounterInfo::name);
  return info != kCounters.end() ? (*this)[info->counter] : own_[std::string(name)];
}

std::optional<std::int64_t> Counters::find(std::string_view name) const {
  if (const auto own = own_.find(name); own != own_.end()) {
    return own->second;
  }
  const auto* const info = std::ranges::find(kCounters, name, &CounterInfo::name);
  return info != kCounters.end() ? std::optional((*this)[info->counter]) : std::nullopt;
}

Counters& Counters::operator+=(const Counters& other) {
  for (const CounterInfo& info : kCounters) {
    (*this)[info.counter] += other[info.counter];
  }
  for (const auto& [name, count] : other.own_) {
    own_[name] += count;
  }
  return *this;
}

std::vector<CounterInfo> reported_counters(std::int64_t reducers) {
  std::vector<CounterInfo> reported;
  std::ranges::copy_if(kCounters, std::back_inserter(reported), [&](const CounterInfo& info) {
    return reducers > 0 || info.in_map_only_job;
  });
  return reported;
}

}  // namespace mrscope
