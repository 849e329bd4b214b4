// Random input and settings, against a plain sequential model that shares no code with the engine.
#include <fmt/ranges.h>

#include <random>

#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Lines = std::vector<std::string>;

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  std::string one_of(const Lines& choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937 random_;
};

/// Input lines, and what a job should make of them.
struct Model {
  Lines lines;
  /// For each reduce call: its key, and the number whose remainder picks its reducer.
  std::map<std::string, std::pair<std::uint32_t, std::string>> output;
  std::int64_t emitted = 0;
};

std::string random_line(Dice& dice) {
  // Words that share long starts or differ in a zero byte only are hard on a sort by prefixes.
  static const Lines pieces = {"a",
                               "b",
                               "Ab",
                               "É",
                               "é",
                               "_",
                               "-",
                               "7",
                               "中",
                               std::string(1, '\0'),
                               "prefix_",
                               "a_long_shared_prefix_",
                               std::string(130, 'x'),
                               " ",
                               " ",
                               " ",
                               " ",
                               "  ",
                               "\t"};
  std::string line = dice.one_of({"", "w", "w "});
  for (int left = line.empty() ? 0 : dice.below(12); left > 0; --left) {
    line += dice.one_of(pieces);
  }
  return line;
}

Lines words_of(const std::string& job, std::string line) {
  if (job == "wordcount-lower") {
    std::ranges::replace(line, 'A', 'a');
    std::ranges::replace(line, "É"[1], "é"[1]);
    while (!line.empty() && static_cast<unsigned char>(line.back()) <= ' ') {
      line.pop_back();
    }
  }
  Lines words{""};
  for (const unsigned char byte : line) {
    const bool ends_word = job == "wordcount-regex"
                               ? byte > 127 || (std::isalnum(byte) == 0 && byte != '_')
                               : byte == ' ' || (byte == '\t' && job == "wordcount");
    if (ends_word) {
      words.emplace_back();
    } else {
      words.back() += static_cast<char>(byte);
    }
  }
  std::erase(words, "");
  return words;
}

Model counting_model(const std::string& job, int lines, Dice& dice) {
  Model model;
  std::map<std::string, int> counts;
  for (; lines > 0; --lines) {
    Lines keys;
    if (job == "movie-keys") {
      const int movie = dice.below(20);
      const int time = dice.below(5);
      model.lines.push_back(
          fmt::format(R"({{"movie":"{}","rate":4,"timeStamp":{},"uid":"1"}})", movie, time));
      keys = {fmt::format("{:05}_{}", movie, time)};
    } else {
      keys = words_of(job, model.lines.emplace_back(random_line(dice)));
    }
    for (const std::string& key : keys) {
      ++counts[key];
      ++model.emitted;
    }
  }
  for (const auto& [key, count] : counts) {
    std::uint32_t hash = 1;
    for (const char byte : key) {
      hash = (hash * 31) + static_cast<signed char>(byte);
    }
    model.output[key] = {hash, fmt::format("{}\t{}\n", key, count)};
  }
  return model;
}

Model temperature_model(int lines, Dice& dice) {
  Model model{.emitted = lines};
  std::map<int, std::pair<int, std::string>> best;  // the lowest pair is the hottest, first by name
  for (; lines > 0; --lines) {
    const int year = 1950 + dice.below(15);
    const int tenths = dice.below(60) - 40;
    const std::string station = dice.one_of({"oslo", "são paulo", "z", "aberdeen"});
    model.lines.push_back(fmt::format("{},{},{:.1f}", year, station, tenths / 10.0));
    const std::pair reading(-tenths, station);
    best[year] = best.contains(year) ? std::min(best[year], reading) : reading;
  }
  for (const auto& [year, reading] : best) {
    model.output[std::to_string(year)] = {
        year, fmt::format("{}\t{}\t{:.1f}\n", year, reading.second, -reading.first / 10.0)};
  }
  return model;
}

Model sorting_model(int lines, Dice& dice) {
  Model model{.emitted = lines};
  for (; lines > 0; --lines) {
    const std::string& line = model.lines.emplace_back(random_line(dice));
    model.output[line].second += line + '\n';
  }
  return model;
}

Settings random_settings(const std::string& job, const Lines& lines, Workspace& space, Dice& dice) {
  Lines texts(1 + dice.below(3));
  const std::string line_end = dice.one_of({"\n", "\r\n", "\r"});
  for (const std::string& line : lines) {
    texts[dice.below(texts.size())] += line + line_end;
  }
  Settings settings = space.settings(
      job, texts.front(),
      {
          {"reducers", dice.one_of({"1", "2", "3", "7"})},
          {"threads", dice.one_of({"2", "3", "8"})},
          {"combiner", dice.one_of({"true", "false"})},
          {"buffer", dice.one_of({"64", "100", "300", "1000", "5000", "1MB"})},
          {"mapreduce.map.sort.spill.percent", dice.one_of({"0.1", "0.8", "0.8", "1"})},
          {"mapreduce.task.io.sort.factor", dice.one_of({"2", "3", "10"})},
          {"mapreduce.map.combine.minspills", dice.one_of({"1", "3"})},
          {"mapreduce.reduce.memory.totalbytes", dice.one_of({"1", "600", "4000", "100MB"})},
      });
  std::size_t bytes = texts.front().size();
  for (std::size_t file = 1; file < texts.size(); ++file) {
    settings.inputs.push_back(space.write(fmt::format("more{}.txt", file), texts[file]));
    bytes += texts[file].size();
  }
  if (dice.below(2) == 0 && bytes > 30) {
    settings.mappers = std::ssize(texts) + dice.below(10);
  } else {
    settings.split_max_bytes = 1 + (static_cast<std::int64_t>(bytes) / (1 + dice.below(25)));
  }
  return settings;
}

void check_against_model(const std::string& job, unsigned seed) {
  Dice dice(seed);
  const int lines = dice.below(seed % 4 == 0 ? 5 : 300);
  const Model model = job == "max-temperature" ? temperature_model(lines, dice)
                      : job == "total-sort"    ? sorting_model(lines, dice)
                                               : counting_model(job, lines, dice);
  Workspace space;
  Settings settings = random_settings(job, model.lines, space, dice);
  settings.encoding = "utf-8";  // or a short file of mostly zero bytes is taken for UTF-16
  INFO(fmt::format("{}, seed {}, {}", job, seed, settings.changes()));
  const RunResult result = run(settings);
  REQUIRE(result.error.empty());

  Lines expected(settings.reducers);
  for (const auto& [key, call] : model.output) {
    expected[(call.first & 0x7fffffff) % settings.reducers] += call.second;
  }
  if (job == "total-sort") {  // which picks its own boundaries
    REQUIRE(output_of(settings.output) == expected.front());
  } else {
    REQUIRE(parts_of(settings.output) == expected);
  }
  CHECK(result.counters[Counter::kMapInputRecords] == lines);
  CHECK(result.counters[Counter::kMapOutputRecords] == model.emitted);
  CHECK(result.counters[Counter::kReduceInputGroups] == std::ssize(model.output));
  CHECK(result.counters[Counter::kReduceShuffleBytes] ==
        result.counters[Counter::kMapOutputMaterializedBytes]);

  // Neither threads nor the trace may show in any figure.
  const Lines parts = parts_of(settings.output);
  settings.output += "-again";
  settings.threads = 1;
  settings.no_trace = true;
  CHECK(run(settings).counters == result.counters);
  CHECK(parts_of(settings.output) == parts);
}

TEST_CASE("Every job gives what a sequential model does, whatever the settings") {
  for (const char* const job : {"wordcount", "wordcount-regex", "wordcount-lower", "movie-keys",
                                "max-temperature", "total-sort"}) {
    for (unsigned seed = 1; seed <= 60; ++seed) {
      check_against_model(job, seed);
    }
  }
}

}  // namespace
}  // namespace mrscope::test
