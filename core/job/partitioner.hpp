// Which reducer a key goes to. Every map asks the same question and gets the same answer, which is
// all that brings a key's records together.
#pragma once

#include <string>
#include <vector>

#include "core/job/job.hpp"

namespace mrscope {

/// Text.hashCode: start at 1, then h = 31h + b for each signed byte, wrapping at 32 bits.
std::int32_t hadoop_hash(Bytes bytes);

/// HashPartitioner's last step: drop the sign bit, and take the remainder.
constexpr std::int64_t partition_of_number(std::int64_t number, std::int64_t reducers) {
  return static_cast<std::uint32_t>(number & INT32_MAX) % static_cast<std::uint32_t>(reducers);
}

class Partitioner {
 public:
  /// For a job that partitions by range, `boundaries` are the first keys of reducers 1, 2, ...
  Partitioner(const Job& job, std::int64_t reducers, std::vector<std::string> boundaries = {})
      : job_(&job), reducers_(reducers), boundaries_(std::move(boundaries)) {}

  std::int64_t partition_of(Bytes key) const;
  /// The hash, or the job's own number in its place. 0 for a job that partitions by range.
  std::int32_t number_of(Bytes key) const;

  const std::vector<std::string>& boundaries() const { return boundaries_; }

 private:
  const Job* job_;
  std::int64_t reducers_;
  std::vector<std::string> boundaries_;
};

/// Boundaries that cut a sample of keys into ranges of about the same size. Fewer than
/// `reducers` - 1 if the sample has too few different keys.
std::vector<std::string> choose_boundaries(std::vector<std::string> sample, std::int64_t reducers,
                                           const KeyOrder& order);

}  // namespace mrscope
