#include "core/replay/table_narration.hpp"

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/replay/phrases.hpp"
#include "core/replay/table_state.hpp"

namespace mrscope {

Narration narrate_table_step(const Trace& trace, const Step& step, const Words& words) {
  using enum event::TableAction;
  const event::TableStep& done = trace.of<event::TableStep>(step.task)[step.index];
  const std::int64_t flush_bytes = table_of(trace)->flush_bytes;

  std::string kind(name_of(done.action));
  if (done.action == kPut && done.puts != 1) {
    kind = "puts";
  } else if (done.action == kFlush && done.memstore_bytes < flush_bytes) {
    kind = "flush_early";
  } else if (done.action == kInherit && done.shared) {
    kind = "share";
  }
  const auto say = [&](std::string_view ending) {
    return words(fmt::format("table_story.{}{}", kind, ending),
                 {{"task", task_name(step.task, words)},
                  {"row", in_quotes(done.row)},
                  {"region", done.region},
                  {"puts", words.count(done.puts, "put")},
                  {"cells", words.count(done.cells, "cell")},
                  {"bytes", format_size(done.bytes)},
                  {"memstore", format_size(done.memstore_bytes)},
                  {"limit", format_size(flush_bytes)},
                  {"files", words.count(std::ssize(done.inputs), "file")},
                  {"first", done.outputs.empty() ? "–" : fmt::to_string(done.outputs.front())},
                  {"second", done.outputs.empty() ? "–" : fmt::to_string(done.outputs.back())}});
  };
  return {say(""), say("_why")};
}

Narration narrate_loaded_table(const Trace& trace, const Words& words) {
  const TableBytes written = table_bytes(trace);
  return {words("table_story.end", {{"table", printable(table_of(trace)->name)}}),
          words("table_story.end_why", {{"total", format_size(written.total())},
                                        {"log", format_size(written.log)},
                                        {"flushes", format_size(written.flushes)},
                                        {"compactions", format_size(written.compactions)},
                                        {"bulk", format_size(written.bulk)}})};
}

}  // namespace mrscope
