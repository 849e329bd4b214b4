// Which map outputs a simulated reducer has, and which it can get. Each reducer reads down the one
// list of finished maps, so 60 million fetches need no memory of their own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace mrscope {

class SimulatedShuffle {
 public:
  struct Reader {
    std::size_t next = 0;
    std::int64_t fetched = 0;
    /// By map: whether its output was gone when the reader came to it. Empty until one was.
    std::vector<bool> missed;
  };

  explicit SimulatedShuffle(std::int64_t maps) : latest_(maps, -1) {}

  void add(std::int64_t map) {
    outputs_.push_back({.map = static_cast<std::int32_t>(map), .is_rerun = latest_[map] >= 0});
    latest_[map] = std::ssize(outputs_) - 1;
  }
  void lose(std::int64_t map) { outputs_[latest_[map]].is_lost = true; }

  /// At most this many can be fetched now.
  std::int64_t unread(const Reader& reader) const {
    return std::min<std::int64_t>(outputs_.size() - reader.next,
                                  std::ssize(latest_) - reader.fetched);
  }

  /// Fetches up to `most` outputs, and calls `took(map)` for each.
  void read(Reader& reader, std::int64_t most, auto&& took) const {
    for (most += reader.fetched; reader.fetched < most && reader.next < outputs_.size();) {
      const Output& output = outputs_[reader.next++];
      if (output.is_rerun && (reader.missed.empty() || !reader.missed[output.map])) {
        continue;  // it has this map's output from before that was lost
      }
      if (output.is_lost) {
        reader.missed.resize(latest_.size());
        reader.missed[output.map] = true;
      } else {
        if (output.is_rerun) {
          reader.missed[output.map] = false;
        }
        ++reader.fetched;
        took(output.map);
      }
    }
  }

 private:
  struct Output {
    std::int32_t map = 0;
    bool is_rerun = false;
    bool is_lost = false;
  };

  std::vector<Output> outputs_;       // in the order that they finished
  std::vector<std::int64_t> latest_;  // by map: its place there
};

}  // namespace mrscope
