#include "core/scenario/shake.hpp"

#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/external/load_job.hpp"
#include "core/external/streaming_job.hpp"
#include "core/input/encoding.hpp"
#include "core/input/line_reader.hpp"
#include "core/job/limits.hpp"
#include "core/scenario/answer.hpp"
#include "core/scenario/trials.hpp"
#include "core/shuffle/spill_meter.hpp"
#include "core/trace/trace.hpp"

namespace mrscope {
namespace {

constexpr Nanos kShrinkUntil = 8'000'000'000;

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
    const bool is_slow = settings_.job == kStreamingJob;  // each task and combiner is a new program
    settings_.reducers = varies_reducers ? 1 : settings_.reducers;
    settings_.combiner = job.make_combiner ? std::optional(false) : std::nullopt;
    settings_.output = settings_.trace = settings_.report = settings_.encoding = "";
    settings_.inputs.clear();
    settings_.leave_cluster();  // its faults name tasks, whose numbers the trials change
    settings_.properties.erase(property::kInputMappers);

    const Plain plain = run_plainly(lines);
    if (!plain.answer.error().empty()) {
      throw Error("the job fails before it is shaken: {}", plain.answer.error());
    }
    if (plain.records == 0) {
      result_.notes.emplace_back("the mapper emits nothing on this input, so little can go wrong");
    }
    for (const Trial& trial : plan_trials(combines, varies_reducers, is_slow, options.seed)) {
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
    return run;
  }

  Plain run_plainly(const Lines& lines) {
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
            counters[Counter::kMapOutputBytes] + (SpillMeter::kBookkeeping * records)};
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

  /// Drops ever smaller pieces of the input for as long as the two runs still differ.
  void shrink(Lines& lines, const Trial& trial) {
    const auto has_time = [&] { return clock_.elapsed() < kShrinkUntil; };
    // A good first guess is the lines that mention the first key that went wrong.
    if (const std::vector<std::string>& wrong = result_.finding->plain; !wrong.empty()) {
      const std::string key = wrong.front().substr(0, wrong.front().find('\t'));
      Lines fewer = lines;
      std::erase_if(fewer, [&](const InputLine& line) { return !line.text.contains(key); });
      if (!fewer.empty() && fewer.size() < lines.size() && still_differs(fewer, trial)) {
        lines = std::move(fewer);
      }
    }
    for (std::size_t piece = (lines.size() + 1) / 2; piece > 0;) {
      const std::size_t before = lines.size();
      for (std::size_t at = 0; at < lines.size() && piece < lines.size() && has_time();) {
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
    if (!has_time()) {
      result_.notes.emplace_back("the job is slow to run, so its input was not shrunk all the way");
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
    const auto run = start(*compared_variant(finding.scenario), true);
    if (!run->result().succeeded() &&
        (cause.name == kMapState.name || cause.name == kReduceState.name)) {
      cause = kSmallShare;
    } else if (trial.spills > 0) {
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
  Stopwatch clock_;
  ShakeResult result_;
};

}  // namespace

ShakeResult shake(const Scenario& scenario, const ShakeOptions& options,
                  const std::atomic<bool>& cancel) {
  return Shaker(scenario, cancel).run(options);
}

}  // namespace mrscope
