#include "core/scenario/shake.hpp"

#include <random>
#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/external/load_job.hpp"
#include "core/external/streaming_job.hpp"
#include "core/input/encoding.hpp"
#include "core/input/line_reader.hpp"
#include "core/job/limits.hpp"
#include "core/scenario/answer.hpp"
#include "core/trace/trace.hpp"

namespace mrscope {
namespace {

struct Cause {
  std::string_view name;
  std::string_view advice;
};

constexpr Cause kUnsteady{
    "the job gives another answer when it is run again",
    "A cluster repeats attempts. Use no random numbers, clock, hash() of a string, order of a set "
    "or file that an earlier attempt wrote."};
constexpr Cause kValueOrder{"the reducer depends on the order of its values",
                            "Values reach a reducer in no promised order. Sort them, or make what "
                            "matters a part of the key."};
constexpr Cause kMapState{
    "the mapper keeps state across records",
    "Each map sees only its own split. Let each line's output depend on that line alone."};
constexpr Cause kReduceState{
    "the reducer keeps state across keys, or the partitioner parts keys that belong together",
    "Each reducer sees only its own keys. If the job is meant for this number of reducers, add "
    "--keep-reducers."};
constexpr Cause kUnsteadyPartition{
    "the partitioner sends one key to several reducers",
    "It must say the same in every process, and Python's hash() of a string does not."};
constexpr Cause kCombiner{
    "the combiner changes the answer",
    "It may run never, once or many times, on any part of a key's values. It must emit what the "
    "mapper emits, and lose nothing: for a mean, a sum and a count."};
constexpr Cause kCombinerKey{
    "the combiner changes the key",
    "Its output is not sorted or partitioned again, so it must keep the key that it was given."};
constexpr Cause kSeveral{"the answer depends on how the job is run",
                         "No single change shows it. Compare the two runs to see where they part."};

struct Trial {
  Cause cause;
  /// Splits for each input file, as far as the input allows.
  std::int64_t splits = 1;
  /// 0 leaves them as they are.
  std::int64_t reducers = 0;
  std::int64_t value_order = 0;
  /// About how often each map spills, and so combines. 0 means no combiner.
  std::int64_t spills = 0;
  bool other_hashes = false;
};

/// In an order that makes each trial add one thing to what earlier ones have cleared.
std::vector<Trial> plan_trials(bool combines, bool varies_reducers, std::int64_t seed) {
  std::mt19937_64 random(seed);
  const auto pick = [&](std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random() % (most - least + 1));
  };
  std::vector<Trial> trials{
      {kUnsteady},
      {.cause = kUnsteady, .other_hashes = true},
      {.cause = kValueOrder, .value_order = 1},
      {.cause = kValueOrder, .value_order = pick(2, 9999)},
      {.cause = kValueOrder, .value_order = pick(2, 9999)},
      {kMapState, 2},
      {kMapState, 3},
      {kMapState, pick(7, 13)},
      {kReduceState, 1, 2},
      {kReduceState, 2, 3},
      {kReduceState, 1, pick(5, 7)},
      {.cause = kUnsteadyPartition, .splits = 4, .reducers = 3, .other_hashes = true},
      {.cause = kCombiner, .spills = 1},
      {.cause = kCombiner, .splits = 2, .spills = 1},
      {.cause = kCombiner, .splits = pick(3, 5), .spills = 1},
      {.cause = kCombiner, .spills = 4},
      {.cause = kCombiner, .splits = 2, .spills = 6}};
  std::erase_if(trials, [&](const Trial& trial) {
    return (trial.spills > 0 && !combines) || (trial.reducers > 0 && !varies_reducers);
  });
  for (int mixed = 0; mixed < 3; ++mixed) {
    trials.push_back({kSeveral, pick(2, 4), varies_reducers ? pick(2, 3) : 0, pick(2, 9999),
                      combines ? pick(1, 4) : 0, true});
  }
  return trials;
}

struct InputLine {
  std::size_t file;
  std::string text;
};
using Lines = std::vector<InputLine>;

/// Whether a spill holds a key that its map never emitted.
bool spills_new_key(const Trace& trace) {
  std::set<std::pair<TaskId, std::string_view>> emitted;
  return std::ranges::any_of(trace.all<event::Record>(), [&](const event::Record& record) {
    if (record.place == event::Place::kEmitted) {
      emitted.emplace(record.task, record.key);
    }
    return record.place == event::Place::kSpilled && !emitted.contains({record.task, record.key});
  });
}

class Shaker {
 public:
  Shaker(const Scenario& scenario, const std::atomic<bool>& cancel)
      : given_(scenario), settings_(scenario.settings), cancel_(cancel) {}

  ShakeResult run(const ShakeOptions& options) {
    require_trust(given_);
    const Job job = load_job(settings_, &cancel_, given_.job_source);
    Lines lines = read_input();
    const bool reduces = settings_.reducers > 0;
    const bool varies_reducers = reduces && !options.keeps_reducers && !job.table;
    const bool combines = reduces && job.make_combiner && settings_.combiner != false;
    settings_.reducers = varies_reducers ? 1 : settings_.reducers;
    settings_.combiner = job.make_combiner ? std::optional(false) : std::nullopt;
    settings_.output = settings_.trace = settings_.report = settings_.encoding = "";
    settings_.inputs.clear();
    settings_.properties.erase(property::kInputMappers);

    const Plain plain = run_plainly(lines);
    if (!plain.answer.error().empty()) {
      throw Error("the job fails before it is shaken: {}", plain.answer.error());
    }
    if (plain.records == 0) {
      result_.notes.emplace_back("the mapper emits nothing on this input, so little can go wrong");
    }
    for (const Trial& trial : plan_trials(combines, varies_reducers, options.seed)) {
      if (std::optional<ShakeResult::Finding> finding = try_out(trial, plain)) {
        result_.finding = std::move(finding);
        shrink(lines, trial);
        name_the_cause(trial);
        break;
      }
    }
    return result_;
  }

 private:
  struct Source {
    std::string name;
    std::string mapper;
  };

  struct Plain {
    Scenario scenario;
    Answer answer;
    std::int64_t records;
    std::int64_t buffer_bytes;  // that its records take
  };

  void read_file_start(InputFile file, const std::string& mapper, std::int64_t room, Lines& lines) {
    const TemporaryFolder scratch;
    convert_to_utf8(file, settings_.encoding, scratch / "text", cancel_);
    // The text is unpacked here, and should be cut into splits like any other.
    files_.emplace_back(file.gzip ? fs::path(file.name).replace_extension().native() : file.name,
                        mapper);
    LineReader reader(file, 0, file.size);
    for (std::optional<LineBlock> block; room >= 0 && (block = reader.next());) {
      block->each_line([&](Line line) {
        room -= std::ssize(line.text) + 1;
        if (room >= 0) {
          lines.emplace_back(files_.size() - 1, std::string(line.text) + '\n');
        }
      });
    }
    if (room < 0) {
      result_.notes.push_back(fmt::format("{} is large, so only its start is shaken", file.name));
    }
  }

  Lines read_input() {
    constexpr std::int64_t kMostBytes = 256 * kKiB;
    Lines lines;
    for (const InlineInput& input : given_.texts) {
      files_.emplace_back(input.name, mapper_of_input(settings_, std::ssize(files_), ""));
      LineBlock{0, input.text}.each_line(
          [&](Line line) { lines.emplace_back(files_.size() - 1, std::string(line.text) + '\n'); });
    }
    for (std::int64_t input = 0; given_.texts.empty() && input < std::ssize(settings_.inputs);
         ++input) {
      const Listing listing = list_inputs({settings_.inputs[input]}, settings_.recursive);
      result_.notes.append_range(listing.notes);
      for (const InputFile& file : listing.files) {
        read_file_start(file, mapper_of_input(settings_, input, ""),
                        kMostBytes / std::ssize(settings_.inputs) / std::ssize(listing.files),
                        lines);
      }
    }
    if (lines.empty()) {
      throw Refusal("there is nothing to shake: the input has no lines, or only very long ones");
    }
    return lines;
  }

  std::unique_ptr<ScenarioRun> start(Scenario scenario, bool traces = false) {
    ++result_.runs;
    scenario.settings.no_trace = !traces;
    auto run = std::make_unique<ScenarioRun>(scenario, RunControl{.cancel = &cancel_});
    if (cancel_) {
      throw Error("the shake was interrupted");
    }
    tasks_ += std::ssize(run->result().tasks);
    return run;
  }

  Plain run_plainly(const Lines& lines) {
    constexpr std::int64_t kBookkeeping = 16;
    Scenario scenario{.settings = settings_, .job_source = given_.job_source, .trusted = true};
    for (std::size_t file = files_.size(); const InputLine& line : lines) {
      if (std::exchange(file, line.file) != line.file) {
        scenario.texts.emplace_back(files_[file].name);
        if (given_.settings.properties.contains(property::kInputMappers)) {
          add_to_list(scenario.settings, property::kInputMappers, files_[file].mapper);
        }
      }
      scenario.texts.back().text += line.text;
    }
    scenario.settings.mappers = std::ssize(scenario.texts);
    const auto run = start(scenario);
    const Counters& counters = run->result().counters;
    const std::int64_t records = counters[Counter::kMapOutputRecords];
    return {scenario, Answer::of(*run), records,
            counters[Counter::kMapOutputBytes] + (kBookkeeping * records)};
  }

  static Scenario with_trial(const Trial& trial, const Plain& plain) {
    Scenario scenario = plain.scenario;
    const auto change = [&](bool wanted, const std::string& name, auto value) {
      if (wanted) {
        scenario.compare.emplace_back(name, fmt::to_string(value));
      }
    };
    std::int64_t bytes = 0;
    for (const InlineInput& input : scenario.texts) {
      bytes += std::ssize(input.text);
    }
    const std::int64_t files = std::ssize(scenario.texts);
    const std::int64_t mappers =
        std::min(bytes, files + (std::min<std::int64_t>(files, 4) * (trial.splits - 1)));
    change(true, "mappers", mappers);
    change(trial.reducers > 0, "reducers", trial.reducers);
    change(trial.spills > 0, "combiner", true);
    change(trial.spills > 1, "buffer",
           std::max(limits::kSmallestBuffer,
                    plain.buffer_bytes / mappers / std::max<std::int64_t>(trial.spills - 1, 1)));
    change(trial.spills > 1, "mapreduce.map.combine.minspills", 2);
    change(trial.value_order > 0, "mrscope.value.order", trial.value_order);
    change(trial.other_hashes && runs_user_code(scenario), property::kHashSeed, 1);
    return scenario;
  }

  std::optional<ShakeResult::Finding> try_out(const Trial& trial, const Plain& plain) {
    const Scenario scenario = with_trial(trial, plain);
    const Answer shaken = Answer::of(*start(*compared_variant(scenario)));
    if (shaken.agrees_with(plain.answer)) {
      return std::nullopt;
    }
    return ShakeResult::Finding{.scenario = scenario,
                                .plain = plain.answer.lines_not_in(shaken),
                                .shaken = shaken.error().empty()
                                              ? shaken.lines_not_in(plain.answer)
                                              : std::vector{"it fails: " + shaken.error()}};
  }

  /// Keeps the finding if these lines still show one.
  bool still_differs(const Lines& lines, const Trial& trial) {
    const Plain plain = run_plainly(lines);
    std::optional<ShakeResult::Finding> finding =
        plain.answer.error().empty() ? try_out(trial, plain) : std::nullopt;
    if (finding) {
      result_.finding = finding;
    }
    return finding.has_value();
  }

  /// Drops ever smaller pieces of the input for as long as the two runs still differ. Its effort is
  /// counted in tasks and not in time, so that one seed always gives one result.
  void shrink(Lines& lines, const Trial& trial) {
    const std::int64_t most_tasks = tasks_ + (settings_.job == kStreamingJob ? 300 : 1500);
    for (std::size_t piece = (lines.size() + 1) / 2; piece > 0;) {
      const std::size_t before = lines.size();
      for (std::size_t at = 0; at < lines.size() && piece < lines.size() && tasks_ < most_tasks;) {
        Lines fewer(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(at));
        fewer.append_range(lines | std::views::drop(at + piece));
        if (still_differs(fewer, trial)) {
          lines = std::move(fewer);
        } else {
          at += piece;
        }
      }
      piece = piece == 1 ? static_cast<std::size_t>(lines.size() < before)
                         : (std::min(piece, lines.size()) + 1) / 2;
    }
    // Where the file's name does not matter, the lines can stand in the scenario itself.
    if (lines.front().file == lines.back().file && files_[lines.front().file].mapper.empty()) {
      files_[lines.front().file].name = kInlineInputName;
      still_differs(lines, trial);
    }
  }

  void name_the_cause(const Trial& trial) {
    ShakeResult::Finding& finding = *result_.finding;
    Cause cause = trial.cause;
    if (trial.spills > 0) {
      const auto run = start(*compared_variant(finding.scenario), true);
      cause = spills_new_key(Trace(run->result().trace_file)) ? kCombinerKey : cause;
    }
    finding.cause = cause.name;
    finding.advice = cause.advice;
    finding.scenario.title = fmt::format("Found by shake: {}", cause.name);
    finding.scenario.about = cause.advice;
  }

  const Scenario& given_;
  Settings settings_;
  const std::atomic<bool>& cancel_;
  std::vector<Source> files_;
  std::int64_t tasks_ = 0;
  ShakeResult result_;
};

}  // namespace

ShakeResult shake(const Scenario& scenario, const ShakeOptions& options,
                  const std::atomic<bool>& cancel) {
  return Shaker(scenario, cancel).run(options);
}

}  // namespace mrscope
