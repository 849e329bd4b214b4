#include "core/engine/job_plan.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/engine/sampler.hpp"
#include "core/input/byte_stream.hpp"
#include "core/input/encoding.hpp"
#include "core/job/limits.hpp"
#include "core/shuffle/spill_meter.hpp"
#include "core/trace/detail.hpp"

namespace mrscope {
namespace {

std::vector<InputFile> as_utf8(std::vector<InputFile> files, const Settings& settings,
                               const fs::path& scratch, const std::atomic<bool>& stop) {
  for (std::size_t index = 0; InputFile& file : files) {
    convert_to_utf8(file, settings.encoding, scratch / fmt::format("input-{}", index++), stop);
  }
  return files;
}

/// The old API has no largest split size. It takes the input's size over the maps that it aims at.
Settings split_rule(const Job& job, Settings settings, std::span<const InputFile> files) {
  if (job.old_api_maps > 0) {
    std::int64_t bytes = 0;
    for (const InputFile& file : files) {
      bytes += file.size;
    }
    settings.split_max_bytes = std::max<std::int64_t>(bytes / job.old_api_maps, 1);
  }
  return settings;
}

void check_limits(const Settings& settings, std::span<const Split> splits) {
  if (std::ssize(splits) * settings.reducers > limits::kFetches) {
    throw Refusal("{} and {} would pass the limit of {} fetches. Use fewer of either",
                  counted(std::ssize(splits), "map"), counted(settings.reducers, "reducer"),
                  format_count(limits::kFetches));
  }
}

/// The text of every file, unless there is too much of it.
std::optional<std::vector<std::string>> small_texts(std::span<const InputFile> files) {
  std::vector<std::string> texts;
  std::int64_t room = kDetailedInputBytes;
  for (const InputFile& file : files) {
    if (file.size > room) {
      return std::nullopt;
    }
    Buffer<char> text;
    ByteStream(file.readable, file.is_packed()).read(text, (file.gzip ? room : file.size) + 1);
    room -= std::ssize(text);
    texts.emplace_back(text.view());
  }
  return room >= 0 ? std::optional(texts) : std::nullopt;
}

event::Partitioning partitioning_of(const Job& job) {
  if (job.partitions_by_range) {
    return event::Partitioning::kRange;
  }
  return !job.partition_label.empty() ? event::Partitioning::kNumber : event::Partitioning::kHash;
}

}  // namespace

JobPlan::JobPlan(const Job& job, const Settings& settings, std::vector<InputFile> listed,
                 bool is_on_cluster, const fs::path& scratch, const std::atomic<bool>& stop)
    : job(job),
      settings(settings),
      files(as_utf8(std::move(listed), settings, scratch, stop)),
      splits(plan_splits(files, split_rule(job, settings, files))),
      partitioner(make_partitioner(job, settings, files)) {
  check_limits(settings, splits);
  tasks = all_tasks(std::ssize(splits), settings.reducers);
  const auto most_at_once = std::max<std::int64_t>({std::ssize(splits), settings.reducers, 1});
  threads = std::min(most_at_once, settings.threads > 0 ? settings.threads
                                                        : std::min(core_count(), limits::kThreads));
  topology = is_on_cluster ? Topology::of_cluster(settings, std::ssize(splits))
                           : Topology::of_threads(threads);
  if (topology.all_slots() > limits::kThreads) {
    throw Refusal(
        "{} of {} pass the limit of {} slots, each of which is a real thread. Larger clusters are "
        "for `mrscope simulate`",
        counted(topology.nodes, "node"), counted(topology.slots, "slot"), limits::kThreads);
  }
}

bool JobPlan::record(Recorder& recorder) const {
  const std::optional<std::vector<std::string>> texts = small_texts(files);
  std::vector<std::string> boundaries;
  for (const std::string& key : partitioner.boundaries()) {
    Buffer<char> text;
    job.map_output.key.print(key, text);
    boundaries.emplace_back(text.view());
  }
  event::Job about{
      .name = job.name,
      .started_unix_ms = unix_milliseconds(),
      .maps = std::ssize(splits),
      .reducers = settings.reducers,
      .threads = topology.all_slots(),
      .combiner = job.combines(settings),
      .buffer_bytes = settings.buffer_bytes,
      .spill_bytes = SpillMeter::soft_limit(settings.buffer_bytes, settings.spill_fraction),
      .partitioning = partitioning_of(job),
      .partition_label = job.partition_label,
      .boundaries = {boundaries.begin(), boundaries.end()},
      .detailed = texts.has_value(),
      .source = job.source,
      .opaque_maps = job.map_calls == Job::Calls::kOpaque,
      .opaque_reducers = job.reduce_calls == Job::Calls::kOpaque,
  };
  const auto changes = settings.changes();
  for (const auto& [name, value] : changes) {
    about.settings.push_back({name, value});
  }
  recorder.record(about);
  for (std::size_t index = 0; const InputFile& file : files) {
    recorder.record(event::Input{file.name, fs::absolute(file.path).native(), file.size, file.gzip,
                                 texts ? Bytes((*texts)[index++]) : Bytes()});
  }
  record_splits(splits, topology, recorder);
  recorder.flush();
  return texts.has_value();
}

void record_splits(std::span<const Split> splits, const Topology& topology, Recorder& recorder) {
  for (std::int64_t map = 0; map < std::ssize(splits); ++map) {
    const Split& split = splits[map];
    event::Split event{
        {TaskId::map(map)}, static_cast<std::int64_t>(split.file), split.start, split.length};
    if (topology.is_cluster) {
      event.replicas = topology.replicas[map];
    }
    recorder.record(std::move(event));
  }
}

std::vector<std::string> unhonoured_properties(const Job& job, const Settings& settings) {
  std::vector<std::string_view> known(job.properties.begin(), job.properties.end());
  for (const Option& option : options()) {
    std::ranges::copy_if(option.names, std::back_inserter(known),
                         [](std::string_view name) { return name.contains('.'); });
  }
  std::vector<std::string> sentences;
  for (const auto& [name, value] : settings.properties) {
    if (!std::ranges::contains(known, name)) {
      const bool asks_for_maps = name == "mapreduce.job.maps" || name == "mapred.map.tasks";
      sentences.push_back(fmt::format(
          "the property {} is not honoured, and has no effect. The nearest known is {}{}", name,
          nearest_name(name, known),
          asks_for_maps ? ". The number of maps is set with --mappers" : ""));
    }
  }
  const Settings usual;
  if (!settings.is_on_cluster() &&
      (settings.slow_start != usual.slow_start || settings.replication != usual.replication)) {
    sentences.emplace_back("slow-start and replication have no effect without --nodes");
  }
  return sentences;
}

}  // namespace mrscope
