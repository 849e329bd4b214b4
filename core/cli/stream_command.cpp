#include <ranges>

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/cli/commands.hpp"
#include "core/external/load_job.hpp"
#include "core/external/streaming_job.hpp"

namespace mrscope {
namespace {

/// Hadoop cuts a list of paths at commas. A path that exists is taken whole, and so is a pattern
/// with braces.
std::vector<std::string> paths_in(const std::string& list) {
  if (fs::exists(list) || list.contains('{')) {
    return {list};
  }
  return list | std::views::split(',') | std::ranges::to<std::vector<std::string>>();
}

ExitStatus stream(Settings settings) {
  if (settings.inputs.empty() || settings.output.empty() ||
      !settings.properties.contains(property::kMapper)) {
    throw Refusal("-input, -output and -mapper are all needed. See mrscope stream --help");
  }
  settings.job = kStreamingJob;
  return run_and_report(load_job(settings), settings);
}

}  // namespace

void add_side_files_flag(Command command, const std::string& name, Settings& into) {
  command.each(name, "A,B", "Files that tasks open by their bare names",
               [&into](const std::string& list) {
                 for (const std::string& file : paths_in(list)) {
                   add_to_list(into, property::kFiles, fs::absolute(file).native());
                 }
               });
}

void add_streaming_flags(Command command, Settings& into) {
  command.repeated("-input", "PATH", "Files, folders or patterns to read",
                   [&into](const std::string& list) { into.inputs.append_range(paths_in(list)); });
  command.each("-output", "FOLDER", "A new folder",
               [&into](const std::string& path) { into.output = path; });
  for (const StreamingRole& role : kStreamingRoles) {
    command.each(fmt::format("-{}", role.name), "TEXT", role.help,
                 [&into, role](const std::string& text) { into.properties[role.property] = text; });
  }
  command.each("-numReduceTasks", "N", "As --reducers",
               [&into](const std::string& number) { into.set("reducers", number); });
  add_side_files_flag(command, "-files,--files", into);
  command.repeated("-file", "FILE", "As -files", [&into](const std::string& file) {
    add_to_list(into, property::kFiles, fs::absolute(file).native());
  });
  command.each(
      "-cmdenv", "NAME=VALUE", "An environment variable for the commands",
      [&into](const std::string& text) { add_to_list(into, property::kEnvironment, text); });
  command.each("-jobconf", "KEY=VALUE", "As -D",
               [&into](const std::string& text) { set_property_from(into, text); });
  command.settings(into);
}

void add_stream_command(Command mrscope) {
  const auto settings = std::make_shared<Settings>();
  Command command = mrscope.subcommand(
      "stream", "Run scripts in any language, as Hadoop Streaming does",
      "mrscope stream -input words.txt -output out -mapper map.py -reducer reduce.py");
  add_streaming_flags(command, *settings);
  command.action([=] { return stream(*settings); });
}

}  // namespace mrscope
