// The way of one key through a job: backwards to the lines that it came from, and forwards to the
// output. All records that reach one reduce call share that way, so a key stands for them all.
#pragma once

#include "core/replay/replay.hpp"
#include "core/replay/words.hpp"

namespace mrscope {

struct Lineage {
  /// The key's lines and records in each task that saw it.
  struct InTask {
    TaskId task;
    std::vector<const event::Line*> lines;
    TaskRecords records;
  };

  std::string key;
  std::vector<InTask> maps;
  /// One, unless a job's partitioner and its grouping disagree.
  std::vector<InTask> reducers;
  /// The steps of the story in which it is emitted or reduced, in order.
  std::vector<std::int64_t> steps;
  /// What the pointers above point into, if that is not the replay's own trace.
  std::shared_ptr<const Trace> rerun;
  /// What may have been meant, if the key is not found.
  std::optional<std::string> likely_key;

  bool found() const { return !maps.empty() || !reducers.empty(); }
  const InTask* in(TaskId task) const;
};

/// Exact at any size. Only for a trace that is not detailed does it ask `source`.
Lineage follow_key(const Replay& replay, std::string key, const DetailSource& source);

/// The way in two sentences.
std::pair<std::string, std::string> summarise(const Replay& replay, const Lineage& lineage,
                                              const Words& words);

/// The way in full, as `mrscope why` prints it, a line at a time. Lines under a heading start with
/// two spaces. Source lines past `most_sources` are only counted.
void describe(const Replay& replay, const Lineage& lineage, const Words& words,
              std::int64_t most_sources, const std::function<void(std::string_view)>& write_line);

}  // namespace mrscope
