#include "core/replay/narration.hpp"

#include <fmt/ranges.h>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/cluster_narration.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/table_narration.hpp"
#include "core/replay/table_state.hpp"

namespace mrscope {
namespace {

using event::Place;

class Narrator {
 public:
  Narrator(const Replay& replay, const Words& words, const Step& step)
      : replay_(replay),
        trace_(replay.trace()),
        job_(replay.job()),
        words_(words),
        step_(step),
        task_("task", task_name(step.task, words)) {}

  Narration tell() const {
    switch (step_.kind) {
      case StepKind::kStart:
        return start();
      case StepKind::kSplit:
        return split();
      case StepKind::kLine:
        return line();
      case StepKind::kEmit:
        return emit();
      case StepKind::kFill:
        return fill();
      case StepKind::kSpill:
        return spill();
      case StepKind::kMerge:
        return merge();
      case StepKind::kKeep:
        return keep();
      case StepKind::kFetch:
        return fetch();
      case StepKind::kCall:
        return call();
      case StepKind::kCommit:
        return commit();
      case StepKind::kTable:
        return narrate_table_step(trace_, step_, words_);
      case StepKind::kCluster:
        return narrate_happening(replay_, replay_.happenings()[step_.index], words_);
      case StepKind::kEnd:
        break;
    }
    return end();
  }

 private:
  template <class E>
  const E& event() const {
    return trace_.of<E>(step_.task)[step_.index];
  }
  std::string records(std::int64_t number) const { return words_.count(number, "record"); }

  Narration start() const {
    std::int64_t bytes = 0;
    for (const event::Input& input : trace_.all<event::Input>()) {
      bytes += input.bytes;
    }
    return {words_("story.start", {{"job", printable(job_.name)},
                                   {"size", format_size(bytes)},
                                   {"maps", words_.count(job_.maps, "map")},
                                   {"reducers", words_.count(job_.reducers, "reduce")}}),
            words_(job_.maps == 0       ? "story.start_empty"
                   : trace_.has_nodes() ? fmt::format("cluster.start_{}", name_of(job_.origin))
                                        : "story.start_why",
                   {{"threads", words_.count(job_.threads, "thread")},
                    {"slots", words_.count(job_.threads, "slot")},
                    {"nodes", words_.count(std::ssize(trace_.all<event::Node>()), "node")},
                    {"time", format_duration(trace_.end().end_ns)}})};
  }

  Narration split() const {
    const event::Split& split = replay_.split(step_.task.index);
    const event::Input& input = replay_.input_of(step_.task.index);
    const auto* const read = trace_.last<event::Read>(step_.task);
    const std::int64_t end = split.start + split.length;
    std::string why;
    if (input.gzip) {
      why = words_("story.split_gzip");
    } else if (read != nullptr && read->lines == 0) {
      why = words_("story.split_no_line");
    } else if (read != nullptr) {
      const bool skips = read->first_byte > split.start;
      const bool overruns = read->end_byte > end;
      why = words_(skips && overruns ? "story.split_both"
                   : skips           ? "story.split_skips"
                   : overruns        ? "story.split_overruns"
                                     : "story.split_whole",
                   {task_, {"first", read->first_byte}, {"end", read->end_byte}});
    }
    return {words_("story.split", {task_,
                                   {"start", split.start},
                                   {"end", end},
                                   {"file", printable(fs::path(input.name).filename().native())}}),
            why};
  }

  Narration line() const {
    const TaskRecords& seen = *replay_.records(step_.task);
    const event::Line& line = seen.lines[step_.index];
    const bool emits = !seen.at(Place::kEmitted, line.line).empty();
    return {
        words_(
            job_.opaque_maps ? "story.line_piped" : "story.line",
            {task_, {"offset", fmt::to_string(line.offset)}, {"line", in_quotes(line.text, 48)}}),
        !line.rejected.empty()
            ? words_("story.line_rejected", {{"reason", printable(line.rejected)}})
            : words_(job_.opaque_maps ? "story.opaque_map"
                     : emits          ? "story.line_why"
                                      : "story.line_silent",
                     {{"offset", fmt::to_string(line.offset)}})};
  }

  Narration emit() const {
    const event::Record& record = *replay_.records(step_.task)->at(Place::kEmitted)[step_.index];
    return {
        words_("story.emit",
               {task_,
                {"key", key_text(record)},
                {"value", record.value.empty() ? "–" : fields_text(shortened(record.value, 32))}}),
        partition_reason(job_, record, words_)};
  }

  Narration fill() const {
    const auto spills = trace_.of<event::Spill>(step_.task);
    const bool is_buffered = step_.index < std::ssize(spills);
    const std::int64_t emitted = is_buffered
                                     ? spills[step_.index].records_in
                                     : replay_.counters_of(step_.task)[Counter::kMapOutputRecords];
    return {words_("story.fill", {task_, {"records", records(emitted)}}),
            is_buffered
                ? words_("story.fill_why", {{"used", format_size(spills[step_.index].buffer_used)},
                                            {"buffer", format_size(job_.buffer_bytes)}})
                : words_(job_.reducers == 0 ? "partition.none" : "story.keep_none_why")};
  }

  Narration spill() const {
    const auto& spill = event<event::Spill>();
    const std::string percent =
        fmt::format("{:.0f}", 100.0 * static_cast<double>(job_.spill_bytes) /
                                  static_cast<double>(job_.buffer_bytes));
    const bool is_oversize = spill.reason == event::SpillReason::kOversize;
    return {words_(fmt::format("story.spill_{}", name_of(spill.reason)),
                   {task_, {"spill", spill.spill}, {"percent", percent}}),
            words_(is_oversize      ? "story.spill_alone"
                   : spill.combined ? "story.spill_combined"
                                    : "story.spill_plain",
                   {{"in", records(spill.records_in)},
                    {"out", spill.records},
                    {"bytes", format_size(spill.bytes)}})};
  }

  Narration merge() const {
    const auto& pass = event<event::MergePass>();
    const bool is_final = pass.reason == event::MergeReason::kMapOutput;
    const std::string reason =
        is_final && pass.inputs.empty() ? "nothing" : std::string(name_of(pass.reason));
    const std::string why = !is_final       ? reason
                            : pass.combined ? "combined"
                            : job_.combiner ? "uncombined"
                                            : reason;
    return {
        words_("story.merge_" + reason,
               {task_,
                {"segments", words_.count(std::ssize(pass.inputs), "segment")},
                {"partition", pass.partition}}),
        words_(fmt::format("story.merge_{}_why", pass.inputs.empty() && is_final ? "nothing" : why),
               {{"in", records(pass.records_in)},
                {"out", pass.records},
                {"spills",
                 words_.count(replay_.story().count(step_.task, StepKind::kSpill), "spill")}})};
  }

  Narration keep() const {
    const bool has_spill = trace_.last<event::Spill>(step_.task) != nullptr;
    return {words_(has_spill ? "story.keep" : "story.keep_none", {task_}),
            words_(has_spill ? "story.keep_why" : "story.keep_none_why")};
  }

  Narration fetch() const {
    const auto& fetch = event<event::Fetch>();
    return {words_("story.fetch", {task_,
                                   {"records", records(fetch.records)},
                                   {"map", task_name(TaskId::map(fetch.map), words_)}}),
            words_(fetch.records == 0 ? "story.fetch_empty"
                   : fetch.to_disk    ? "story.fetch_to_disk"
                                      : "story.fetch_why",
                   {{"bytes", format_size(fetch.bytes)},
                    {"partition", step_.task.index},
                    {"fetches", job_.maps * job_.reducers}})};
  }

  Narration call() const {
    const event::ReduceCall& call = trace_.call(step_.task.index, step_.index);
    if (job_.opaque_reducers) {
      return {words_("story.call_piped", {task_,
                                          {"key", in_quotes(call.key)},
                                          {"values", words_.count(call.values, "value")}}),
              words_("story.opaque_reducer")};
    }
    const TaskRecords* const seen = replay_.records(step_.task);
    const Records values = seen != nullptr ? seen->at(Place::kReduceInput, call.call) : Records();
    const Records outputs = seen != nullptr ? seen->at(Place::kOutput, call.call) : Records();
    const bool is_composite = !values.empty() && values.front()->key != values.back()->key;
    return {words_("story.call",
                   {task_,
                    {"key", in_quotes(call.key)},
                    {"values", values.empty() ? words_.count(call.values, "value")
                                              : values_text(values, call.values)},
                    {"output", outputs.size() == 1
                                   ? fields_text(shortened(output_line(*outputs.front()), 32))
                                   : outputs_text(trace_, call.outputs, words_)}}),
            words_(is_composite ? "story.call_grouped" : "story.call_why",
                   {{"key", in_quotes(call.key)},
                    {"call", call.call + 1},
                    {"calls", trace_.call_count(step_.task.index)}})};
  }

  Narration commit() const {
    const auto& commit = event<event::Commit>();
    return {words_("story.commit", {task_,
                                    {"file", printable(commit.file)},
                                    {"records", records(commit.records)},
                                    {"bytes", format_size(commit.bytes)}}),
            words_(table_of(trace_) != nullptr ? "table_story.commit_why"
                   : commit.records == 0       ? "story.commit_empty"
                                               : "story.commit_why")};
  }

  Narration end() const {
    const event::JobEnd& end = trace_.end();
    if (end.outcome != event::Outcome::kSucceeded) {
      return {words_(fmt::format("story.end_{}", name_of(end.outcome))), printable(end.error)};
    }
    if (table_of(trace_) != nullptr) {
      return narrate_loaded_table(trace_, words_);
    }
    const auto attempts = trace_.all<event::Attempt>();
    if (!trace_.has_records() || attempts.size() > replay_.tasks().size()) {
      const auto with = [&](event::Outcome outcome) -> std::int64_t {
        return std::ranges::count(attempts, outcome, &event::Attempt::outcome);
      };
      return {trace_.has_records() ? words_("story.end")
                                   : words_("cluster.end", {{"time", format_duration(end.end_ns)}}),
              words_("cluster.end_why", {{"attempts", std::ssize(attempts)},
                                         {"failed", with(event::Outcome::kFailed)},
                                         {"killed", with(event::Outcome::kKilled)}})};
    }
    return {words_("story.end"),
            end.notes.empty() ? words_("story.end_why") : printable(end.notes.front())};
  }

  const Replay& replay_;
  const Trace& trace_;
  const event::Job& job_;
  const Words& words_;
  Step step_;
  Words::Argument task_;
};

Narration at_time(const Replay& replay, Nanos time, const Words& words) {
  constexpr std::size_t kMostNamed = 4;
  const Trace& trace = replay.trace();
  std::vector<std::string> doing;
  std::vector<const event::Attempt*> running = replay.running_at(time);
  if (running.size() > kMostNamed) {
    const std::int64_t maps =
        std::ranges::count_if(running, &TaskId::is_map, &event::Attempt::task);
    doing.push_back(words("cluster.running",
                          {{"maps", words.count(maps, "map")},
                           {"reducers", words.count(std::ssize(running) - maps, "reduce")}}));
    running.clear();
  }
  for (const event::Attempt* attempt : running) {
    const auto phases = trace.of<event::Phase>(*attempt);
    const auto phase = std::ranges::upper_bound(phases, time, {}, &event::Phase::end);
    const std::string_view name = phase != phases.end()    ? name_of(phase->phase)
                                  : !phases.empty()        ? "ending"
                                  : attempt->task.is_map() ? "map"
                                                           : "copy";
    doing.push_back(
        words(fmt::format("measured.{}", name), {{"task", task_name(attempt->task, words)}}));
  }
  const auto table_steps = replay.trace().all<event::TableStep>();
  if (!table_steps.empty() && time >= table_steps.front().start) {
    doing.push_back(words("table_story.measured"));
  }
  const bool is_early = time < replay.first_start();
  return {words("measured.at",
                {{"time", format_duration(time)},
                 {"doing", doing.empty() ? words(is_early ? "measured.planning" : "measured.idle")
                                         : fmt::to_string(fmt::join(doing, words("list.comma")))}}),
          words(trace.has_nodes() ? fmt::format("cluster.measured_{}", name_of(trace.job().origin))
                                  : "measured.why",
                {{"time", format_duration(trace.end().end_ns)},
                 {"nodes", words.count(std::ssize(trace.all<event::Node>()), "node")},
                 {"threads", words.count(replay.job().threads, "thread")}})};
}

}  // namespace

Narration narrate(const Replay& replay, const Moment& moment, const Words& words) {
  const bool is_at_end = moment.time >= replay.trace().end().end_ns;
  const Step step = replay.story()[is_at_end ? replay.story().size() - 1 : moment.step];
  Narration told = moment.time && !is_at_end ? at_time(replay, *moment.time, words)
                                             : Narrator(replay, words, step).tell();
  if (step.kind != StepKind::kStart) {  // that one opens with the job's own name
    told.headline = capitalised(told.headline);
  }
  return told;
}

std::string_view running_function(const Replay& replay, const Step& step) {
  const Trace& trace = replay.trace();
  switch (step.kind) {
    case StepKind::kLine:
    case StepKind::kEmit:
    case StepKind::kFill:
      return "map";
    case StepKind::kSpill:
      return trace.of<event::Spill>(step.task)[step.index].combined ? "combine" : "";
    case StepKind::kMerge:
      return trace.of<event::MergePass>(step.task)[step.index].combined ? "combine" : "";
    case StepKind::kCall:
      return "reduce";
    default:
      return "";
  }
}

}  // namespace mrscope
