#pragma once

#include <memory>
#include <vector>

#include "core/job/records.hpp"

namespace mrscope {

/// Reads several sorted sources as one. It keeps a cursor on each, in a heap, and always hands out
/// the run under the smallest cursor. Of equal keys, those of the earlier source come first.
class Merger final : public RunSource {
 public:
  Merger(std::vector<std::unique_ptr<RunSource>> sources, const KeyOrder& order);

  bool next(Run& run) override;

 private:
  struct Cursor {
    std::uint64_t prefix;  // the key's first bytes, which settle most comparisons
    std::size_t source;
  };

  bool advance(Cursor& cursor);
  bool comes_before(const Cursor& a, const Cursor& b) const;
  void sift_down(std::size_t at);

  std::vector<std::unique_ptr<RunSource>> sources_;
  const KeyOrder& order_;
  std::vector<Run> runs_;  // by source
  std::vector<Cursor> heap_;
  bool top_was_handed_out_ = false;
};

}  // namespace mrscope
