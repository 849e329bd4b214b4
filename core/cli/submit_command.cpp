#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/cli/commands.hpp"
#include "core/external/hadoop_client.hpp"
#include "core/external/job_history.hpp"
#include "core/external/streaming_job.hpp"
#include "core/external/submission.hpp"

namespace mrscope {
namespace {

using Words = std::vector<std::string>;

struct SubmitArguments {
  Settings settings = unset_settings();
  Words words;
  std::string hadoop;
  std::string streaming_jar;
  std::string installed;
  std::string history;
  bool is_dry_run = false;
  bool is_verbose = false;
};

/// As a shell would take it back.
std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || Bytes("_-+=/.,:#%@").contains(letter);
  };
  if (!word.empty() && !word.starts_with('#') && std::ranges::all_of(word, is_plain)) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : printable_lines(word)) {
    quoted += letter == '\'' ? "'\\''" : std::string{letter};
  }
  return quoted + '\'';
}

/// Each flag starts a line.
std::string for_shell(const Words& command) {
  std::string text;
  for (std::size_t at = 0; at < command.size(); ++at) {
    text += at == 0 ? "" : at % 2 == 1 && at > 1 ? " \\\n  " : " ";
    text += for_shell(command[at]);
  }
  return text + '\n';
}

Settings settings_of(const SubmitArguments& arguments, bool streams) {
  Settings settings = arguments.settings;
  Words paths = arguments.words;
  if (!paths.empty() && (!streams || paths.front() == kStreamingJob)) {
    settings.job = paths.front();
    paths.erase(paths.begin());
  }
  settings.job = streams ? kStreamingJob : settings.job;
  if (settings.output.empty() && paths.size() + settings.inputs.size() > 1 && !paths.empty()) {
    settings.output = paths.back();
    paths.pop_back();
  }
  settings.inputs.append_range(paths);
  if (settings.inputs.empty() || settings.output.empty() ||
      (streams && !settings.properties.contains(property::kMapper))) {
    throw Refusal("give a job, its input and a new folder, as in: mrscope submit {}",
                  streams ? "-input in -output out -mapper map.py" : "wordcount in out");
  }
  return settings;
}

ExitStatus dry_run(const SubmitArguments& arguments, const Submission& submission) {
  Words command = {"hadoop", "jar", "hadoop-streaming.jar"};
  try {
    command = HadoopClient(arguments.hadoop, arguments.streaming_jar).streaming_command({});
  } catch (const Refusal& missing) {
    print_note("note", missing.what());
  }
  if (submission.has_links()) {
    print_note("note", "-files names temporary links, for paths that Hadoop would misread");
  }
  command.append_range(submission.arguments());
  print_result(for_shell(command));
  return kExitDone;
}

[[noreturn]] void explain_no_start(const ClusterJob& job, const Settings& settings) {
  if (job.error.starts_with("Input ")) {
    const auto here = std::ranges::find_if(settings.inputs, [](const std::string& input) {
      std::error_code too_long;
      return fs::exists(input, too_long);
    });
    throw Refusal("{}{}", job.error,
                  here == settings.inputs.end()
                      ? ""
                      : ". Paths are the cluster's. Copy this one there with: hadoop fs -put " +
                            for_shell(*here));
  }
  if (job.error.ends_with("already exists")) {
    throw Refusal("{}. Give a new folder, or remove it with: hadoop fs -rm -r {}", job.error,
                  for_shell(settings.output));
  }
  throw Error("Hadoop did not start the job: {}",
              job.error.empty() ? fmt::to_string(fmt::join(job.last_lines, " | ")) : job.error);
}

/// Hadoop's own message gives no more than the exit status of the command.
void show_errors_of_last_failure(const HadoopClient& client, const ClusterJob& job,
                                 const JobHistory& history) {
  const JobHistory::Attempt* const last = history.last_failure();
  if (last == nullptr) {
    return;
  }
  constexpr std::size_t kShownBytes = 2000;
  const std::string log = client.errors_of(job, last->container);
  if (const Bytes errors = trimmed(log); !errors.empty()) {
    const Bytes end = errors.substr(errors.size() - std::min(errors.size(), kShownBytes));
    fmt::print(stderr, "The stderr of {} ends:\n{}\n", printable(last->id),
               printable_lines(valid_utf8(end)));
  }
}

/// Returns where it is now.
std::optional<fs::path> fetch_history(const HadoopClient& client, const ClusterJob& job,
                                      const std::string& wanted) {
  if (job.id.empty()) {
    print_note("note", "Hadoop's log named no job, so its history could not be looked for");
    return std::nullopt;
  }
  if (job.id.starts_with("job_local")) {
    print_note("note",
               "this hadoop is set up for no cluster (mapreduce.framework.name is local), so it "
               "ran the job on this computer, and kept no history");
    return std::nullopt;
  }
  fs::path file = wanted.empty() ? fs::path(job.id + ".jhist").filename() : fs::path(wanted);
  try {
    if (client.fetch_history(job, file)) {
      return file;
    }
    print_note("note", fmt::format("the job's history could not be read from {}",
                                   fmt::join(job.history_patterns(), " or ")));
  } catch (const fs::filesystem_error& problem) {
    print_note("note", fmt::format("the job's history could not be saved as {}: {}", file.native(),
                                   problem.code().message()));
  }
  return std::nullopt;
}

ExitStatus report(const HadoopClient& client, const ClusterJob& job, bool has_succeeded,
                  const Settings& settings, const std::string& wanted_history) {
  const std::optional<fs::path> history = fetch_history(client, job, wanted_history);
  print_result(printable_lines(job.counters));
  if (has_succeeded) {
    print_result(
        fmt::format("Output:   hadoop fs -cat {}\n", for_shell(settings.output + "/part-*")));
  }
  if (history) {
    print_result(fmt::format("History:  mrscope view {}\n", for_shell(history->native())));
  }
  if (has_succeeded) {
    return kExitDone;
  }
  try {
    if (history) {
      show_errors_of_last_failure(client, job, read_job_history(*history));
    }
  } catch (const Refusal& unreadable) {
    print_note("note", unreadable.what());
  }
  throw Error("{} failed: {}. For all that its tasks said: {}", job.id,
              job.error.empty() ? job.last_lines.back() : job.error,
              fmt::join(logs_command(job), " "));
}

ExitStatus submit(const SubmitArguments& arguments, bool streams) {
  const Settings settings = settings_of(arguments, streams);
  const Submission submission(settings, arguments.installed);
  for (const std::string& note : submission.notes()) {
    print_note("note", note);
  }
  if (!arguments.history.empty() && fs::exists(fs::symlink_status(arguments.history))) {
    throw Refusal("{} already exists. Give --history another name", arguments.history);
  }
  if (arguments.is_dry_run) {
    return dry_run(arguments, submission);
  }

  const HadoopClient client(arguments.hadoop, arguments.streaming_jar);
  Words command = client.streaming_command(submission.arguments());
  command.emplace_back("-verbose");
  ClusterJob job;
  const std::atomic<bool>& interrupted = catch_interrupts();
  const std::optional<int> status = HadoopClient::run(
      command, [&](std::string_view line) { job.read_output_line(line); },
      [&](std::string_view line) {
        if (const std::string news = job.read_log_line(line); arguments.is_verbose) {
          fmt::print(stderr, "{}\n", printable_lines(line));
        } else if (!news.empty()) {
          print_note("hadoop", news);
        }
      },
      [&] { return interrupted.load(); });

  if (!status && job.id.empty()) {
    throw Error("interrupted before the cluster named a job");
  }
  if (!status) {
    print_note("hadoop", "ending " + job.id);
    throw client.kill(job)
        ? Error("interrupted, so {} was killed", job.id)
        : Error("interrupted, but {0} may still run. End it with: mapred job -kill {0}", job.id);
  }
  if (job.id.empty() && status != 0) {
    explain_no_start(job, settings);
  }
  return report(client, job, status == 0, settings, arguments.history);
}

}  // namespace

void add_submit_command(Command mrscope, std::span<const char* const> words) {
  // The parser cannot tell Streaming's -combiner from --combiner, so it gets one of the two.
  const bool streams =
      std::ranges::any_of(
          words, [](std::string_view word) { return word == "-mapper" || word == "-input"; }) ||
      (words.size() > 1 && words[1] == kStreamingJob);
  const auto arguments = std::make_shared<SubmitArguments>();
  Command command = mrscope.subcommand(
      "submit", "Run a job on a Hadoop cluster, with your own hadoop command",
      "mrscope submit wordcount books out --reducers 4 --combiner\n"
      "  mrscope submit -input books -output out -mapper map.py -reducer reduce.py\n"
      "  mrscope submit stream --help");
  command.repeated("WORDS", "",
                   "JOB IN... OUT: a job file or a built-in job, then paths on the cluster",
                   [=](const std::string& word) { arguments->words.push_back(word); });
  command.flag("--dry-run", arguments->is_dry_run, "Print the hadoop command, and run nothing");
  command.flag("--verbose", arguments->is_verbose, "Show all that Hadoop logs");
  command.optional("--history", "FILE", arguments->history,
                   "Where to save the job's history (default: JOB-ID.jhist)");
  command.optional("--hadoop", "COMMAND", arguments->hadoop,
                   "(default: from PATH, or HADOOP_HOME)");
  command.optional("--streaming-jar", "JAR", arguments->streaming_jar,
                   "(default: HADOOP_STREAMING_JAR, or from Hadoop's folders)");
  command.optional("--installed", "PATH", arguments->installed,
                   "Where the nodes have mrscope (default: ship this one)");
  if (streams) {
    add_streaming_flags(command, arguments->settings);
  } else {
    command.settings(arguments->settings);
    add_side_files_flag(command, "--files", arguments->settings);
  }
  command.action([=] { return submit(*arguments, streams); });
}

}  // namespace mrscope
