// Past these, a run is refused. docs/input.md lists them for users.
#pragma once

#include "core/base/bytes.hpp"

namespace mrscope::limits {

constexpr std::int64_t kLineBytes = 64 * kMiB;
constexpr int kMaps = 100'000;
constexpr int kReducers = 10'000;
constexpr std::int64_t kFetches = 10'000'000;
constexpr int kThreads = 256;
/// Of a simulation or a job history. In a real run, each slot is a thread.
constexpr int kNodes = 20'000;
constexpr int kSlots = 200'000;
constexpr int kAttempts = 100;
constexpr int kSlowestFactor = 100;
constexpr int kJsonDepth = 1024;
constexpr std::int64_t kSmallestBuffer = 64;
constexpr std::int64_t kLargestBuffer = 2047 * kMiB;
/// Spills times reducers, in one map. Each such segment is remembered until the map's merge.
constexpr std::int64_t kSegmentsPerMap = 2'000'000;

}  // namespace mrscope::limits
