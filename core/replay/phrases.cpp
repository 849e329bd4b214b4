#include "core/replay/phrases.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {

std::string task_name(TaskId task, const Words& words) {
  return words(task.is_map() ? "task.map" : "task.reduce", {{"n", fmt::to_string(task.index)}});
}

std::string capitalised(std::string sentence) {
  if (!sentence.empty() && sentence.front() >= 'a' && sentence.front() <= 'z') {
    sentence.front() += 'A' - 'a';
  }
  return sentence;
}

std::string in_quotes(std::string_view text, std::size_t characters) {
  return fmt::format("\"{}\"", printable(shortened(text, characters)));
}

std::string fields_text(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  std::string spaced = shortened(text, kLongest);
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

std::string key_text(const event::Record& record) {
  return record.group.empty() ? in_quotes(record.key)
                              : fmt::format("[{}]", fields_text(record.key));
}

std::int64_t total_copies(Records records) {
  std::int64_t total = 0;
  for (const event::Record* record : records) {
    total += record->copies;
  }
  return total;
}

std::string values_text(Records records, std::int64_t total, std::size_t most) {
  constexpr std::size_t kLongestValue = 16;
  total = total > 0 ? total : total_copies(records);
  std::string text;
  std::size_t shown = 0;
  for (const event::Record* record : records.first(std::min(records.size(), most))) {
    for (std::int64_t copy = 0; copy < record->copies && shown < most; ++copy) {
      text += shown++ == 0 ? "" : ", ";
      const std::string value = fields_text(shortened(record->value, kLongestValue));
      text += value.empty()                  ? "–"
              : record->value.contains('\t') ? fmt::format("({})", value)
                                             : value;
    }
  }
  if (std::cmp_less(shown, total)) {
    text += fmt::format("{}… ×{}", shown == 0 ? "" : ", ", format_count(total));
  }
  return fmt::format("[{}]", text);
}

std::string outputs_text(const Trace& trace, std::int64_t outputs, const Words& words) {
  return words.count(outputs, trace.all<event::Table>().empty() ? "line" : "put");
}

std::string output_line(const event::Record& record) {
  return record.value.empty() ? std::string(record.key)
                              : fmt::format("{}\t{}", record.key, record.value);
}

std::string partition_reason(const event::Job& job, const event::Record& emitted,
                             const Words& words) {
  if (job.reducers <= 1) {
    return words(job.reducers == 0 ? "partition.none" : "partition.single");
  }
  const std::string partition = fmt::to_string(emitted.partition);
  if (job.partitioning == event::Partitioning::kRange) {
    const auto bound = [&](std::int64_t index, std::string_view open_end) {
      return index >= 0 && index < std::ssize(job.boundaries) ? in_quotes(job.boundaries[index], 16)
                                                              : words(open_end);
    };
    return words("partition.range", {{"key", key_text(emitted)},
                                     {"from", bound(emitted.partition - 1, "partition.start")},
                                     {"to", bound(emitted.partition, "partition.end")},
                                     {"partition", partition}});
  }
  const std::string number = job.partitioning == event::Partitioning::kHash
                                 ? fmt::format("hash({})", key_text(emitted))
                                 : printable(job.partition_label);
  return words(emitted.hash < 0 ? "partition.negative" : "partition.hash",
               {{"number", number},
                {"hash", fmt::to_string(emitted.hash)},
                {"unsigned", fmt::to_string(emitted.hash & INT32_MAX)},
                {"reducers", fmt::to_string(job.reducers)},
                {"partition", partition}});
}

}  // namespace mrscope
