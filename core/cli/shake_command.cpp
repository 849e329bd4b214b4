#include <fmt/ranges.h>

#include <ranges>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/commands.hpp"
#include "core/external/streaming_job.hpp"
#include "core/scenario/shake.hpp"

namespace mrscope {
namespace {

struct ShakeArguments {
  Settings settings;
  std::vector<std::string> words;
  std::string seed = "1";
  std::string save;
  bool keeps_reducers = false;
};

void print_lines(std::string_view heading, const std::vector<std::string>& lines) {
  constexpr std::size_t kMostLines = 12;
  print_result(fmt::format("\n{}\n{}", printable(heading), lines.empty() ? "  (nothing)\n" : ""));
  for (const std::string& line : lines | std::views::take(kMostLines)) {
    print_result(fmt::format("  {}\n", printable_lines(shortened(line, 400))));
  }
  if (lines.size() > kMostLines) {
    print_result(fmt::format("  ... and {} more\n", lines.size() - kMostLines));
  }
}

void print_finding(const ShakeResult::Finding& finding) {
  print_result(fmt::format("FAIL  {}\n{}\n", finding.cause, finding.advice));
  for (const InlineInput& input : finding.scenario.texts) {
    auto lines = input.text | std::views::split('\n') | std::ranges::to<std::vector<std::string>>();
    lines.pop_back();
    print_lines(fmt::format("It shows on {} of {}:", counted(std::ssize(lines), "line"),
                            input.name == kInlineInputName ? "input" : input.name),
                lines);
  }
  std::vector<std::string> changes;
  for (const auto& [name, value] : finding.scenario.compare) {
    changes.push_back(fmt::format("{} = {}", name, value));
  }
  print_lines("Only the plain run gives:", finding.plain);
  print_lines(fmt::format("Only the run with {} gives:", fmt::join(changes, ", ")), finding.shaken);
}

fs::path free_name(const Settings& settings) {
  const std::string stem = fs::path(settings.job).stem().native() + "-shaken";
  fs::path path = stem + ".toml";
  for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
    path = fmt::format("{}-{}.toml", stem, number);
  }
  return path;
}

Scenario scenario_from(const ShakeArguments& arguments) {
  Settings settings = arguments.settings;
  std::span<const std::string> words = arguments.words;
  if (!words.empty() && words.front().ends_with(".toml")) {
    if (words.size() > 1 || settings != Settings()) {
      throw Refusal("a scenario has its own input and settings. Give no others with it");
    }
    return load_scenario(words.front());
  }
  const bool streams = settings.properties.contains(property::kMapper);
  if (!words.empty() && (!streams || words.front() == kStreamingJob)) {
    settings.job = words.front();
    words = words.subspan(1);
  }
  settings.job = streams ? kStreamingJob : settings.job;
  settings.inputs.append_range(words);
  if (settings.inputs.empty()) {
    throw Refusal("give a job and its input, as in: mrscope shake mean.py readings.txt");
  }
  return {.settings = settings};
}

ExitStatus run_shake(const ShakeArguments& arguments) {
  Scenario scenario = scenario_from(arguments);
  scenario.trusted = true;
  if (is_pipeline(scenario)) {
    print_note("note", "only the first round of a pipeline is shaken");
  }
  const std::optional<std::int64_t> seed = parse_number<std::int64_t>(arguments.seed);
  if (!seed) {
    throw Refusal("--seed must be a whole number, not \"{}\"", arguments.seed);
  }
  if (fs::exists(arguments.save)) {
    throw Refusal("{} already exists. Remove it, or give --save another name", arguments.save);
  }

  const ShakeResult result = shake(scenario, {*seed, arguments.keeps_reducers}, catch_interrupts());
  for (const std::string& note : result.notes) {
    print_note("note", note);
  }
  if (!result.finding) {
    print_result(fmt::format("ok    the answer is the same in all {} runs\n", result.runs));
    return kExitDone;
  }
  print_finding(*result.finding);
  const fs::path path =
      arguments.save.empty() ? free_name(scenario.settings) : fs::path(arguments.save);
  write_scenario(result.finding->scenario, path);
  print_result(fmt::format("\nSaved: {} (give it to `mrscope view` to compare both runs)\n",
                           printable(path.native())));
  return kExitFailed;
}

}  // namespace

void add_shake_command(Command mrscope) {
  const auto arguments = std::make_shared<ShakeArguments>();
  Command command = mrscope.subcommand(
      "shake", "Run a job in many ways, to find bugs that only a cluster would show",
      "mrscope shake mean.py readings.txt\n"
      "  mrscope shake -input words.txt -mapper map.py -reducer reduce.py");
  command.repeated("WORDS", "",
                   "JOB IN...: a job file or a built-in job, then its input. Or a scenario",
                   [=](const std::string& word) { arguments->words.push_back(word); });
  command.optional("--seed", "N", arguments->seed, "Picks the ways (default: 1)");
  command.optional("--save", "FILE", arguments->save,
                   "The scenario to write if the answer changes (default: JOB-shaken.toml)");
  command.flag("--keep-reducers", arguments->keeps_reducers, "Do not vary the number of reducers");
  add_streaming_flags(command, arguments->settings);
  command.action([=] { return run_shake(*arguments); });
}

}  // namespace mrscope
