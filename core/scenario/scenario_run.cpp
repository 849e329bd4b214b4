#include "core/scenario/scenario_run.hpp"

#include "core/base/binary_text.hpp"
#include "core/base/text.hpp"
#include "core/input/line_reader.hpp"
#include "core/jobs/built_in.hpp"
#include "core/table/store.hpp"

namespace mrscope {

ScenarioRun::ScenarioRun(const Scenario& scenario, const RunControl& control)
    : settings_(scenario.settings) {
  RunControl named = control;
  if (!scenario.texts.empty()) {
    settings_.inputs.clear();
    settings_.encoding.clear();
    for (const InlineInput& input : scenario.texts) {
      const bool is_gzip = input.name.ends_with(".gz") || input.name.ends_with(".GZ");
      // zlib passes plain text through, and the ending keeps it in one split as the original was.
      const fs::path file =
          folder_ / fmt::format("{}{}", settings_.inputs.size(), is_gzip ? ".gz" : "");
      write_file(file, input.text);
      settings_.inputs.push_back(file);
      named.input_names.push_back(input.name);
    }
  }
  if (settings_.output.empty()) {
    settings_.output = folder_ / "out";
  }
  result_ = run_job(find_job(settings_.job), settings_, named);
}

Table ScenarioRun::open_table() const {
  return Table(Store(settings_.output, Store::Access::kRead).folder_of(result_.table->name));
}

void ScenarioRun::each_output_line(const std::function<void(std::string_view)>& visit) const {
  if (result_.table && result_.table->is_loaded) {
    open_table().scan({}, [&](const Cell& cell) {
      visit(fmt::format("{}\t{}:{}\t{}", printable(cell.row), cell.family,
                        printable(cell.qualifier), readable_value(cell.value)));
    });
    return;
  }
  for (const fs::path& path : list_folder(settings_.output)) {
    if (path.filename().native().starts_with("part-")) {
      const InputFile part{.path = path, .readable = path};
      LineReader reader(part, 0, File::open(path).size());
      while (const std::optional<LineBlock> block = reader.next()) {
        block->each_line([&](Line line) { visit(line.text); });
      }
    }
  }
}

}  // namespace mrscope
