#include "core/job/settings.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/faults.hpp"
#include "core/job/limits.hpp"

namespace mrscope {
namespace {

using Names = std::vector<std::string_view>;
using Wanted = std::optional<std::string>;
using Kind = Option::Kind;

/// An option whose text `read` turns into the member's value, or into nothing if it is not valid.
template <class T, class Read>
Option make(Names names, T Settings::* member, const std::string& wanted, Read read) {
  return {
      .kind = names.front().contains('.') ? Kind::kProperty : Kind::kFlag,
      .names = std::move(names),
      .parse = [=](Settings& settings, std::string_view text) -> Wanted {
        const auto value = read(text);
        if (!value) {
          return wanted;
        }
        settings.*member = *value;  // NOLINT(*-optional-value-conversion): most members are plain
        return std::nullopt;
      },
      .show =
          [=](const Settings& settings) {
            if constexpr (requires { (settings.*member).has_value(); }) {
              return settings.*member ? fmt::to_string(*(settings.*member)) : "";
            } else {
              return fmt::to_string(settings.*member);
            }
          },
  };
}

template <class T>
std::optional<T> within(std::optional<T> number, T least, T most) {
  return number && *number >= least && *number <= most ? number : std::nullopt;
}

template <class T>
Option whole(Names names, T Settings::* member, std::int64_t least, std::int64_t most,
             std::int64_t unit = 1) {
  return make(std::move(names), member,
              fmt::format("a whole number from {} to the limit of {}", least, format_count(most)),
              [=](std::string_view text) {
                return within(parse_number<std::int64_t>(trimmed(text)), least, most)
                    .transform([=](std::int64_t number) { return number * unit; });
              });
}

Option size(Names names, std::int64_t Settings::* member, std::int64_t least,
            std::int64_t most = INT64_MAX) {
  const std::string limit =
      most == INT64_MAX ? "up" : "to the limit of " + format_count(most / kMiB) + " MiB";
  return make(
      std::move(names), member,
      fmt::format("a size such as 160B, 4KB or 100MB, from {} {}", format_size(least), limit),
      [=](std::string_view text) { return within(parse_size(text), least, most); });
}

Option fraction(Names names, float Settings::* member, bool may_be_zero = false) {
  return make(std::move(names), member,
              may_be_zero ? "a fraction from 0 to 1, such as 0.8"
                          : "a fraction above 0 and up to 1, such as 0.8",
              [=](std::string_view text) {
                return within(parse_number<float>(trimmed(text)), may_be_zero ? 0 : 1e-9F, 1.0F);
              });
}

Option faults(Fault::Kind kind, std::string Settings::* member) {
  Option option =
      make({name_of(kind)}, member, std::string(fault_examples(kind)),
           [=](std::string_view text) { return parse_faults(kind, text).transform(fault_list); });
  option.kind = Kind::kList;
  return option;
}

Option text(Names names, std::string Settings::* member) {
  return make(std::move(names), member, "",
              [](std::string_view value) { return std::optional(std::string(value)); });
}

template <class T>
Option toggle(Names names, T Settings::* member) {
  Option option = make(std::move(names), member, "true or false", [](std::string_view value) {
    std::string word;
    to_lower_case(trimmed(value), word);
    return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
  });
  option.kind = option.kind == Kind::kFlag ? Kind::kSwitch : option.kind;
  return option;
}

Option described(Option option, std::string_view value_name, std::string_view help) {
  option.value_name = value_name;
  option.help = help;
  return option;
}

/// For an option that is no part of what the run was: a trace does not keep it.
Option unrecorded(Option option) {
  option.show = nullptr;
  return option;
}

std::vector<Option> cluster_options() {
  using S = Settings;
  using enum Fault::Kind;
  constexpr std::int64_t kDayMs = 86'400'000;
  return {
      described(whole({"nodes"}, &S::nodes, 1, limits::kNodes), "N",
                "Run on a cluster of N nodes (default: 4 if there is a fault, else no cluster)"),
      described(whole({"slots"}, &S::slots, 1, limits::kThreads), "N",
                "Tasks that each node runs at once (default: 2)"),
      described(whole({"racks"}, &S::racks, 1, limits::kNodes), "N",
                "Racks that the nodes stand in (default: 2 from four nodes up)"),
      described(toggle({"backups"}, &S::backups), "",
                "Race a backup attempt against a straggler (the default)"),
      described(faults(kFail, &S::fail), "TASK",
                "Fail an attempt halfway: map:2, or reduce:0x3 for three in a row"),
      described(faults(kSlow, &S::slow), "NODE:FACTOR", "Slow a node down: 1:4"),
      described(faults(kKill, &S::kill), "NODE@STAGE",
                "Kill a node at a stage or a heartbeat: 1@shuffle, 1@12"),
      described(faults(kRestart, &S::restart), "NODE@STAGE",
                "Kill a node, and have it come back at once with no map output"),
      described(whole({"chaos"}, &S::chaos, 0, INT64_MAX), "SEED",
                "Pick faults at random that the job can survive"),
      whole({"dfs.replication"}, &S::replication, 1, 16),
      whole({"mapreduce.map.maxattempts", "mapred.map.max.attempts"}, &S::map_attempts, 1,
            limits::kAttempts),
      whole({"mapreduce.reduce.maxattempts", "mapred.reduce.max.attempts"}, &S::reduce_attempts, 1,
            limits::kAttempts),
      fraction({"mapreduce.job.reduce.slowstart.completedmaps",
                "mapred.reduce.slowstart.completed.maps"},
               &S::slow_start, true),
      toggle({"mapreduce.map.speculative", "mapred.map.tasks.speculative.execution"},
             &S::map_backups),
      toggle({"mapreduce.reduce.speculative", "mapred.reduce.tasks.speculative.execution"},
             &S::reduce_backups),
      whole({"mapreduce.job.speculative.retry-after-speculate"}, &S::backup_pause_ms, 0, kDayMs),
      whole({"yarn.nm.liveness-monitor.expiry-interval-ms"}, &S::node_expiry_ms, 1, 600'000),
  };
}

std::vector<Option> job_options() {
  using S = Settings;
  return {
      described(whole({"mappers"}, &S::mappers, 1, limits::kMaps), "N",
                "Cut the input into exactly N splits (default: Hadoop's split rule)"),
      described(whole({"reducers", "mapreduce.job.reduces", "mapred.reduce.tasks"}, &S::reducers, 0,
                      limits::kReducers),
                "N", "Reduce tasks; 0 makes a map-only job (default: 1)"),
      described(whole({"threads"}, &S::threads, 1, limits::kThreads), "N",
                "Tasks that run at once (default: one for each core)"),
      described(toggle({"combiner"}, &S::combiner), "",
                "Run the job's combiner (default: the job decides)"),
      described(size({"buffer"}, &S::buffer_bytes, limits::kSmallestBuffer, limits::kLargestBuffer),
                "SIZE", "Each map's sort buffer, from 64B up (default: 100MB)"),
      described(text({"encoding"}, &S::encoding), "NAME",
                "How the input is encoded, such as gbk or latin1 (default: UTF-8)"),
      described(toggle({"recursive", "mapreduce.input.fileinputformat.input.dir.recursive"},
                       &S::recursive),
                "", "Read folders inside input folders too"),
      described(unrecorded(toggle({"overwrite"}, &S::overwrite)), "",
                "Replace an earlier result, once the new one is complete"),
      described(unrecorded(toggle({"append"}, &S::append)), "", "Add to a table that exists"),
      described(text({"table", "hbase.mapred.outputtable"}, &S::table), "NAME",
                "The table to write (default: the job decides)"),
      described(whole({"regions"}, &S::regions, 1, limits::kReducers), "N",
                "Give a new table N regions, cut by a sample of the input (default: 1)"),
      described(text({"split-keys"}, &S::split_keys), "LIST",
                "Or cut them at these row keys, with commas between"),
      described(whole({"versions"}, &S::versions, 1, INT32_MAX), "N",
                "Versions of each column that a new table keeps (default: 1)"),
      described(unrecorded(text({"trace"}, &S::trace)), "FILE",
                "Write the trace here (default: OUT/_trace.mrt)"),
      described(unrecorded(text({"report"}, &S::report)), "FILE",
                "Write splits, spills, counters and timings as JSON"),
      unrecorded(whole({"mapreduce.task.io.sort.mb", "io.sort.mb"}, &S::buffer_bytes, 1,
                       limits::kLargestBuffer / kMiB, kMiB)),
      size({"mapreduce.input.fileinputformat.split.minsize", "mapred.min.split.size"},
           &S::split_min_bytes, 0),
      size({"mapreduce.input.fileinputformat.split.maxsize", "mapred.max.split.size"},
           &S::split_max_bytes, 1),
      size({"fs.local.block.size"}, &S::block_bytes, 1),
      fraction({"mapreduce.map.sort.spill.percent", "io.sort.spill.percent"}, &S::spill_fraction),
      whole({"mapreduce.task.io.sort.factor", "io.sort.factor"}, &S::merge_factor, 2, 1000),
      whole({"mapreduce.map.combine.minspills", "min.num.spills.for.combine"},
            &S::combine_min_spills, 0, INT32_MAX),
      size({"mapreduce.reduce.memory.totalbytes"}, &S::reduce_memory_bytes, 1, 1024 * kGiB),
      fraction({"mapreduce.reduce.shuffle.input.buffer.percent"}, &S::shuffle_fraction),
      fraction({"mapreduce.reduce.shuffle.memory.limit.percent"}, &S::shuffle_segment_fraction),
      fraction({"mapreduce.reduce.shuffle.merge.percent"}, &S::shuffle_merge_fraction),
      text({"mapreduce.output.textoutputformat.separator", "mapred.textoutputformat.separator"},
           &S::separator),
      size({"hbase.hregion.memstore.flush.size"}, &S::flush_bytes, 1, 1024 * kGiB),
      whole({"hbase.hstore.compactionThreshold", "hbase.hstore.compaction.min"},
            &S::compaction_files, 2, 100),
      size({"hbase.hregion.max.filesize"}, &S::region_bytes, 1),
      size({"hbase.mapreduce.hfileoutputformat.blocksize"}, &S::hfile_block_bytes, 1, 16 * kMiB),
      whole({"mrscope.sample.seed"}, &S::seed, 0, INT32_MAX),
      whole({"mrscope.value.order"}, &S::value_order, 0, INT32_MAX),
  };
}

}  // namespace

std::span<const Option> options() {
  static const std::vector<Option> all = [] {
    std::vector<Option> both = job_options();
    both.append_range(cluster_options());
    return both;
  }();
  return all;
}

const Option* find_option(std::string_view name) {
  const auto found = std::ranges::find_if(
      options(), [&](const Option& option) { return std::ranges::contains(option.names, name); });
  return found != options().end() ? &*found : nullptr;
}

void Settings::set(std::string_view name, std::string_view value) {
  const Option* const option = find_option(name);
  if (option == nullptr) {
    properties[std::string(name)] = value;
  } else if (const Wanted wanted = option->parse(*this, value)) {
    throw Refusal("{} must be {}, not \"{}\"", name, *wanted, shortened(value, 60));
  }
}

void Settings::add(std::string_view name, std::string_view value) {
  Settings().set(name, value);  // so that a refusal quotes only what is new
  set(name, fmt::format("{},{}", find_option(name)->show(*this), value));
}

void Settings::leave_cluster() {
  nodes = slots = racks = 0;
  fail = slow = kill = restart = "";
  chaos.reset();
}

void Settings::set_property(std::string_view name, std::string_view value) {
  const bool is_flag = std::ranges::any_of(options(), [&](const Option& option) {
    return option.kind != Kind::kProperty && option.names.front() == name;
  });
  if (is_flag) {
    throw Refusal("{0} is no Hadoop property. Use the flag --{0}, or the scenario key {0}", name);
  }
  set(name, value);
}

std::vector<std::pair<std::string, std::string>> Settings::changes() const {
  std::vector<std::pair<std::string, std::string>> changed;
  const Settings defaults;
  for (const Option& option : options()) {
    if (option.show && option.show(*this) != option.show(defaults)) {
      changed.emplace_back(option.names.front(), option.show(*this));
    }
  }
  changed.insert(changed.end(), properties.begin(), properties.end());
  return changed;
}

}  // namespace mrscope
