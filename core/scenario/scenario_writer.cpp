#include <toml++/toml.h>

#include <sstream>

#include "core/base/numbers.hpp"
#include "core/external/load_job.hpp"
#include "core/external/streaming_job.hpp"
#include "core/input/encoding.hpp"
#include "core/scenario/scenario.hpp"
#include "core/simulator/model.hpp"

namespace mrscope {
namespace {

using Changes = std::vector<std::pair<std::string, std::string>>;

class ScenarioWriter {
 public:
  explicit ScenarioWriter(const fs::path& path) : folder_(fs::absolute(path).parent_path()) {}

  std::string write(const Scenario& scenario) {
    write_job(scenario, "");
    write_table("compare", scenario.compare);
    for (const Scenario& later : scenario.then) {
      out_ << "\n[[then]]\n";
      write_job(later, "then.");
    }
    return out_.str();
  }

 private:
  void put(std::string_view key, auto&& value) {
    out_ << toml::table{{key, std::forward<decltype(value)>(value)}} << '\n';
  }

  /// A number or a truth value is written without quotes, where it reads back as the same text.
  void put_setting(const std::string& name, const std::string& value) {
    if (const auto whole = parse_number<std::int64_t>(value);
        whole && std::to_string(*whole) == value) {
      put(name, *whole);
    } else if (value == "true" || value == "false") {
      put(name, value == "true");
    } else {
      put(name, value);
    }
  }

  void write_table(const std::string& name, const Changes& entries) {
    out_ << (entries.empty() ? "" : "\n[" + name + "]\n");
    for (const auto& [key, value] : entries) {
      put_setting(key, value);
    }
  }

  std::string from_here(const std::string& path) const {
    return path == kPreviousOutput ? path : fs::proximate(fs::absolute(path), folder_).string();
  }

  void write_inputs(const Settings& settings) {
    toml::array inputs;
    for (const std::string& input : settings.inputs) {
      const std::string mapper = mapper_of_input(settings, std::ssize(inputs), "");
      if (mapper.empty()) {
        inputs.push_back(from_here(input));
      } else {
        toml::table entry{{"path", from_here(input)}, {"mapper", mapper}};
        entry.is_inline(true);
        inputs.push_back(entry);
      }
    }
    out_ << "input = " << inputs << '\n';
  }

  /// Writes the properties that have keys of their own, and removes them.
  void write_surroundings(Settings& settings) {
    if (const std::string folder = property_of(settings, {property::kFolder});
        !folder.empty() && from_here(folder) != ".") {
      put("folder", from_here(folder));
    }
    for (const auto& [key, name] :
         {std::pair("files", property::kFiles), std::pair("cmdenv", property::kEnvironment)}) {
      toml::array items;
      for (const std::string& item : list_property(settings, name)) {
        items.push_back(name == property::kFiles ? from_here(item) : item);
      }
      if (!items.empty()) {
        put(key, items);
      }
    }
    for (const char* name : {property::kFolder, property::kFiles, property::kEnvironment,
                             property::kInputMappers, property::kJobFile}) {
      settings.properties.erase(name);
    }
  }

  void write_job(const Scenario& scenario, const std::string& prefix) {
    Settings settings = scenario.settings;
    for (const auto& [key, text] :
         {std::pair("title", scenario.title), std::pair("about", scenario.about)}) {
      if (!text.empty()) {
        put(key, text);
      }
    }
    put("job", is_python_job(settings.job) ? from_here(settings.job) : settings.job);
    if (scenario.texts.size() == 1) {
      put("text", scenario.texts.front().text);
    } else if (!is_simulation(settings)) {
      write_inputs(settings);
    }
    write_surroundings(settings);

    Changes commands;
    for (const StreamingRole& role : kStreamingRoles) {
      if (const auto set = settings.properties.extract(role.property)) {
        commands.emplace_back(role.name, set.mapped());
      }
    }
    Changes model;
    Changes properties;
    for (const auto& [name, value] : settings.changes()) {
      if (name.starts_with(kModelPrefix)) {
        model.emplace_back(name.substr(kModelPrefix.size()),
                           name.ends_with(kFromTrace) ? from_here(value) : value);
      } else if (name.contains('.') || settings.properties.contains(name)) {
        properties.emplace_back(name, value);
      } else {
        put_setting(name, value);
      }
    }
    write_table(prefix + "stream", commands);
    write_table(prefix + "simulate", model);
    write_table(prefix + "properties", properties);
    if (const Repeat& repeat = scenario.repeat; repeat != Repeat()) {
      Changes rule{{"until_zero", repeat.until_zero},
                   {"until_same", repeat.until_same},
                   {"at_most", std::to_string(repeat.at_most)}};
      std::erase_if(rule, [](const auto& entry) { return entry.second.empty(); });
      write_table(prefix + "repeat", rule);
    }
  }

  fs::path folder_;
  std::ostringstream out_;
};

}  // namespace

std::string scenario_toml(const Scenario& scenario, const fs::path& path) {
  return ScenarioWriter(path).write(scenario);
}

void write_scenario(Scenario scenario, const fs::path& path) {
  fs::path folder;
  const auto put_beside = [&](const fs::path& name, const std::string& text) {
    if (folder.empty()) {
      for (folder = fs::path(path).replace_extension().native() + "-input"; fs::exists(folder);) {
        folder += "-new";
      }
    }
    fs::path place = folder;
    for (int twin = 2; fs::exists(place / name.filename()); ++twin) {
      place = folder / std::to_string(twin);
    }
    fs::create_directories(place);
    write_file(place / name.filename(), text);
    return (place / name.filename()).native();
  };
  Settings& settings = scenario.settings;
  if (scenario.job_source && is_python_job(settings.job) &&
      (!fs::exists(settings.job) || read_text_file(settings.job) != scenario.job_source)) {
    settings.job = put_beside(settings.job, *scenario.job_source);
  }
  // A user's code may look at a file's name, which text inside a scenario does not keep.
  if (scenario.texts.size() > 1 || (!scenario.texts.empty() && runs_user_code(scenario) &&
                                    scenario.texts.front().name != kInlineInputName)) {
    settings.inputs.clear();
    for (const InlineInput& input : std::exchange(scenario.texts, {})) {
      settings.inputs.push_back(put_beside(input.name, input.text));
    }
  }
  write_file(path, scenario_toml(scenario, path));
}

}  // namespace mrscope
