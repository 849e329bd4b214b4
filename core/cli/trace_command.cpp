#include "core/cli/commands.hpp"
#include "core/external/history_trace.hpp"
#include "core/trace/export.hpp"

namespace mrscope {
namespace {

struct ExportArguments {
  std::string trace;
  std::string format = "jsonl";
};

ExitStatus export_trace(const ExportArguments& arguments) {
  const Trace trace(TracePath(arguments.trace).get());
  if (arguments.format == "csv") {
    export_csv(trace, print_result);
  } else if (arguments.format == "chrome") {
    export_chrome(trace, print_result);
  } else {
    export_jsonl(trace, print_result);
  }
  return kExitDone;
}

}  // namespace

void add_trace_command(Command mrscope) {
  const std::string example = "mrscope trace export out/_trace.mrt --format chrome > run.json";
  const auto arguments = std::make_shared<ExportArguments>();
  Command command = mrscope.subcommand("trace", "Work with a recorded run", example)
                        .subcommand("export", "Print a trace's events", example);
  command.required("TRACE", arguments->trace,
                   "A trace file, the output folder that has it, or a Hadoop job history (.jhist)");
  command.optional("--format", "NAME", arguments->format,
                   "jsonl (the default), csv, or chrome for Perfetto", {"jsonl", "chrome", "csv"});
  command.action([=] { return export_trace(*arguments); });
}

}  // namespace mrscope
