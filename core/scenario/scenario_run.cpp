#include "core/scenario/scenario_run.hpp"

#include "core/base/binary_text.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/engine/job_plan.hpp"
#include "core/external/load_job.hpp"
#include "core/external/properties.hpp"
#include "core/input/line_reader.hpp"
#include "core/simulator/simulate.hpp"
#include "core/table/store.hpp"

namespace mrscope {

namespace {

/// A folder may hold many files, and a task knows only which file it reads.
void give_each_file_its_mapper(Settings& settings) {
  if (!settings.properties.contains(property::kInputMappers)) {
    return;
  }
  const Settings named = settings;
  settings.inputs.clear();
  settings.properties.erase(property::kInputMappers);
  for (std::int64_t index = 0; const std::string& input : named.inputs) {
    const std::string mapper = mapper_of_input(named, index++, "");
    for (const InputFile& file : list_inputs({input}, settings.recursive).files) {
      settings.inputs.push_back(file.path);
      add_to_list(settings, property::kInputMappers, mapper);
    }
  }
}

bool has_settled(const Repeat& repeat, const Counters& now, const Counters* before) {
  const auto value = [](const Counters& counters, const std::string& name) {
    return counters.find(name).value_or(0);
  };
  return (!repeat.until_zero.empty() && value(now, repeat.until_zero) == 0) ||
         (!repeat.until_same.empty() && before != nullptr &&
          value(now, repeat.until_same) == value(*before, repeat.until_same));
}

}  // namespace

ScenarioRun::ScenarioRun(const Scenario& scenario, const RunControl& control) {
  require_trust(scenario);
  const std::string& out = scenario.settings.output;
  if (is_pipeline(scenario)) {
    if (!out.empty() && fs::exists(out)) {
      throw Refusal("{} already exists. Remove it, or choose another folder for the pipeline", out);
    }
    rounds_folder_ = out.empty() ? folder_.path() : fs::path(out);
  }
  run_repeatedly(scenario, control);
  for (const Scenario& job : scenario.then) {
    if (result().succeeded()) {
      const std::size_t first = rounds_.size();
      run_repeatedly(job, control);
      for (Round& round : std::span(rounds_).subspan(first)) {
        round.job = rounds_[first - 1].job + 1;
      }
    }
  }
}

void ScenarioRun::run_repeatedly(const Scenario& job, const RunControl& control) {
  const Repeat& repeat = job.repeat;
  Scenario setup{
      .title = job.title.empty() ? fs::path(job.settings.job).filename().native() : job.title,
      .settings = job.settings,
      .texts = job.texts,
      .job_source = job.job_source,
      .trusted = true};
  const std::string title = setup.title;
  for (std::int64_t round = 1; round <= repeat.at_most; ++round) {
    setup.title = repeat.at_most == 1 ? title : fmt::format("{}, round {}", title, round);
    run_round(setup, control);
    const Counters* const before = round > 1 ? &rounds_.end()[-2].result.counters : nullptr;
    if (!result().succeeded() || is_settled(repeat, before)) {
      return;
    }
    if (!std::ranges::contains(setup.settings.inputs, kPreviousOutput)) {
      setup.texts.clear();
      setup.settings.inputs = {std::string(kPreviousOutput)};
      setup.settings.encoding.clear();
      setup.settings.properties.erase(property::kInputMappers);
    }
  }
  if (const std::string& counter = std::max(repeat.until_zero, repeat.until_same);
      !counter.empty()) {
    fail(fmt::format("the counter {} had not settled after {}. Raise at_most", counter,
                     counted(repeat.at_most, "round")));
  }
}

bool ScenarioRun::is_settled(const Repeat& repeat, const Counters* before) {
  // A misspelt name would read as 0, and end the loop with a result that only looks finished.
  for (const std::string& name : {repeat.until_zero, repeat.until_same}) {
    if (!name.empty() && before == nullptr && !result().counters.find(name)) {
      fail(fmt::format("the job has no counter {}. Its first round must count it, if only by 0",
                       name));
      return true;
    }
  }
  return has_settled(repeat, result().counters, before);
}

void ScenarioRun::fail(std::string error) {
  rounds_.back().result.outcome = event::Outcome::kFailed;
  rounds_.back().result.error = std::move(error);
}

void ScenarioRun::run_round(Scenario setup, RunControl control) {
  const bool reads_only_last_round =
      setup.settings.inputs == std::vector{std::string(kPreviousOutput)};
  if (!rounds_.empty()) {
    std::ranges::replace(setup.settings.inputs, kPreviousOutput, settings_.output);
  }
  settings_ = setup.settings;
  if (!setup.texts.empty()) {
    settings_.inputs.clear();
    settings_.encoding.clear();
    for (const InlineInput& input : setup.texts) {
      const bool is_gzip = input.name.ends_with(".gz") || input.name.ends_with(".GZ");
      // zlib passes plain text through, and the ending keeps it in one split as the original was.
      const fs::path file =
          folder_ / fmt::format("{}{}", settings_.inputs.size(), is_gzip ? ".gz" : "");
      write_file(file, input.text);
      settings_.inputs.push_back(file);
      control.input_names.push_back(input.name);
    }
  }
  if (!rounds_folder_.empty()) {
    settings_.output = rounds_folder_ / fmt::format("round-{}", rounds_.size() + 1);
  } else if (settings_.output.empty()) {
    settings_.output = folder_ / "out";
  }
  if (is_simulation(settings_)) {
    return simulate_round(std::move(setup), control);
  }
  give_each_file_its_mapper(settings_);
  Listing listing;
  if (!rounds_.empty()) {
    listing = list_inputs(settings_.inputs, settings_.recursive);
    for (const InputFile& file : listing.files) {
      const bool is_scratch = is_inside(file.path, folder_.path());
      control.input_names.push_back(is_scratch ? file.path.lexically_relative(folder_.path())
                                               : file.path);
    }
  }
  const Job job = load_job(settings_, control.cancel, setup.job_source);
  RunResult result = run_job(job, settings_, control);
  // That the last round left a _SUCCESS or an empty part is no news.
  std::erase_if(result.notes, [&](const std::string& note) {
    return reads_only_last_round && std::ranges::contains(listing.notes, note);
  });
  rounds_.emplace_back(std::move(setup), std::move(result), unhonoured_properties(job, settings_));
}

void ScenarioRun::simulate_round(Scenario setup, const RunControl& control) {
  settings_.output = folder_.path();  // where there is no part file
  if (settings_.trace.empty() && !settings_.no_trace) {
    settings_.trace = folder_ / "simulated.mrt";
  }
  RunResult result = simulate(settings_, control);
  rounds_.emplace_back(std::move(setup), std::move(result), unhonoured_in_simulation(settings_));
}

Table ScenarioRun::open_table() const {
  return Table(Store(settings_.output, Store::Access::kRead).folder_of(result().table->name));
}

void ScenarioRun::each_output_line(const std::function<void(std::string_view)>& visit) const {
  if (result().table && result().table->is_loaded) {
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
