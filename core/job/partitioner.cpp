#include "core/job/partitioner.hpp"

#include <algorithm>

namespace mrscope {
namespace {

auto comes_before(const KeyOrder& order) {
  return [&order](Bytes a, Bytes b) { return order ? order(a, b) < 0 : a < b; };
}

}  // namespace

std::int32_t hadoop_hash(Bytes bytes) {
  const auto number = [](char byte) {
    return static_cast<std::uint32_t>(static_cast<std::int8_t>(byte));
  };
  std::uint32_t hash = 1;
  // Four steps in one, whose products do not wait for each other.
  for (; bytes.size() >= 4; bytes.remove_prefix(4)) {
    hash = (31 * 31 * 31 * 31 * hash) +
           ((31 * 31 * 31 * number(bytes[0])) + (31 * 31 * number(bytes[1])) +
            (31 * number(bytes[2])) + number(bytes[3]));
  }
  for (const char byte : bytes) {
    hash = (31 * hash) + number(byte);
  }
  return static_cast<std::int32_t>(hash);
}

std::int32_t Partitioner::number_of(Bytes key) const {
  if (job_->partitions_by_range) {
    return 0;
  }
  return job_->partition_number ? job_->partition_number(key) : hadoop_hash(key);
}

std::int64_t Partitioner::partition_of(Bytes key) const {
  if (reducers_ <= 1) {
    return 0;
  }
  if (job_->partitions_by_range) {
    return std::ranges::upper_bound(boundaries_, key, comes_before(job_->sort_order)) -
           boundaries_.begin();
  }
  return partition_of_number(number_of(key), reducers_);
}

std::vector<std::string> choose_boundaries(std::vector<std::string> sample, std::int64_t reducers,
                                           const KeyOrder& order) {
  const auto before = comes_before(order);
  std::ranges::sort(sample, before);
  std::vector<std::string> boundaries;
  auto taken = sample.begin();
  for (std::int64_t reducer = 1; reducer < reducers && taken != sample.end(); ++reducer) {
    // A key that fills several shares still belongs to one reducer, so move on to the next key.
    const auto even_cut = sample.begin() + (std::ssize(sample) * reducer / reducers);
    taken = std::max(even_cut, std::upper_bound(taken, sample.end(), *taken, before));
    if (taken != sample.end()) {
      boundaries.push_back(*taken);
    }
  }
  return boundaries;
}

}  // namespace mrscope
