#include <iostream>

#include "core/base/binary_text.hpp"
#include "core/base/error.hpp"
#include "core/cli/commands.hpp"
#include "core/external/cluster_task.hpp"
#include "core/external/load_job.hpp"

namespace mrscope {
namespace {

ExitStatus run_task(const std::string& role, Settings settings) {
  if (role != "map" && role != "combine" && role != "reduce") {
    throw Refusal("ROLE is map, combine or reduce, not \"{}\"", role);
  }
  const Job job = load_job(settings);
  if (const std::string obstacle = obstacle_to_streaming(job); !obstacle.empty()) {
    throw Refusal("{} cannot run as Streaming tasks: {}", job.name, obstacle);
  }
  if (role == "combine" && !job.make_combiner) {
    throw Refusal("{} has no combiner", job.name);
  }
  using enum TaskRole;
  std::ios::sync_with_stdio(false);
  run_cluster_task(job, settings,
                   role == "map"      ? kMap
                   : role == "reduce" ? kReduce
                                      : kCombine,
                   {std::cin, print_result, [](Bytes text) { std::cerr << text; }});
  return kExitDone;
}

}  // namespace

void add_task_command(Command mrscope) {
  const auto role = std::make_shared<std::string>();
  const auto settings = std::make_shared<Settings>();
  Command command = mrscope.subcommand(
      "task", "Be one task of a submitted job. Hadoop starts this on its nodes",
      "mrscope task map wordcount < words.txt | LC_ALL=C sort | mrscope task reduce wordcount");
  command.required("ROLE", *role, "map, combine or reduce");
  command.required("JOB", settings->job, "A Python job file, or a built-in job");
  command.each("--reducers", "N", "Of the whole job (default: 1)",
               [=](const std::string& number) { settings->set("reducers", number); });
  command.each(
      "--set", "KEY=VALUE", "A property. \\xHH gives any byte",
      [=](const std::string& text) { set_property_from(*settings, to_bytes_binary(text)); });
  command.action([=] { return run_task(*role, *settings); });
}

}  // namespace mrscope
