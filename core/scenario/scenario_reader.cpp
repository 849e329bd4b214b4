// Reads the job, input and settings of a scenario file.
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"
#include "core/external/load_job.hpp"
#include "core/external/streaming_job.hpp"
#include "core/input/encoding.hpp"
#include "core/scenario/toml_reader.hpp"
#include "core/simulator/model.hpp"

namespace mrscope {
namespace {

/// What makes a scenario a lesson. core/lesson reads these.
constexpr auto kLessonKeys =
    std::to_array<std::string_view>({"stop", "variant", "let", "label", "chapter"});

class ScenarioReader : TomlReader {
 public:
  explicit ScenarioReader(fs::path path) : TomlReader(std::move(path)) {}

  Scenario read(const toml::table& file) {
    is_lesson_ = file.contains("stop");
    if (const toml::node* const base = file.get("base")) {
      at_line(*base, [&] { start_from(beside_file(scalar("base", *base))); });
      read_over(file);
    } else {
      read_job(file);
    }
    if (is_simulation(scenario_.settings)) {
      refuse_keys(file, {"input", "text", "then", "repeat", "stream"}, "a simulation");
    } else if (file.contains("input") == file.contains("text") &&
               (file.contains("text") || !file.contains("base"))) {
      throw Refusal(R"({}:1: give either input = ["FILE"] or text = "...")", file_path().native());
    }
    if (file.contains("then") || file.contains("repeat")) {
      refuse_keys(file, {"trace", "report", "overwrite", "compare"}, "a pipeline");
    }
    return scenario_;
  }

  Scenario read_changes(Scenario base, const toml::table& changes) {
    refuse_keys(changes, {"stop", "variant", "let", "chapter", "base"},
                "a change to the lesson's run");
    is_lesson_ = true;
    scenario_ = std::move(base);
    read_over(changes);
    return scenario_;
  }

 private:
  void start_from(const fs::path& base) {
    const toml::table other = parse_toml(read_text_file(base), base);
    if (other.contains("base")) {
      throw Refusal("{} has a base of its own. Name that one here", base.native());
    }
    scenario_ = read_scenario(other, base);
    scenario_.title = scenario_.about = "";
    scenario_.settings.output = scenario_.settings.trace = scenario_.settings.report = "";
  }

  /// What a table states takes the place of what the scenario had.
  void read_over(const toml::table& changes) {
    scenario_.expect = {};
    if (changes.contains("input") || changes.contains("text")) {
      scenario_.texts.clear();
      scenario_.settings.inputs.clear();
      scenario_.settings.properties.erase(property::kInputMappers);
    }
    if (changes.contains("job") || changes.contains("then")) {
      scenario_.then.clear();
    }
    if (changes.contains("job")) {
      scenario_.settings.properties.erase(property::kFolder);
    }
    read_job(changes);
  }

  /// A lesson has such a text in each language.
  static std::string in_english(std::string_view key, const toml::node& node) {
    const toml::table* const languages = node.as_table();
    return scalar(key,
                  languages == nullptr || languages->empty() ? node : languages->begin()->second);
  }

  void read_model(const toml::node& node) {
    each_entry("simulate", node, [&](const std::string& key, const toml::node& value) {
      const std::string text = scalar(key, value);
      if (key != kFromTrace) {
        Model().set(key, text);
      }
      scenario_.settings.properties[std::string(kModelPrefix) + key] =
          key == kFromTrace ? beside_file(text) : text;
    });
  }

  void read_job(const toml::table& table) {
    for (const auto& [key, node] : table) {
      at_line(node, [&] { read_key(key.str(), node); });
    }
    Settings& settings = scenario_.settings;
    if (table.contains("stream") && !table.contains("job")) {
      settings.job = kStreamingJob;
    }
    if (table.contains("simulate")) {
      settings.job = kSimulatedJob;
    }
    if (settings.job.empty()) {
      throw Placed("{}:{}: the job is missing. Add a line such as job = \"wordcount\"",
                   file_path().native(), table.source().begin.line);
    }
    if (is_user_code(settings.job)) {
      settings.properties.try_emplace(property::kFolder, fs::absolute(file_path()).parent_path());
    }
  }

  void read_key(std::string_view key, const toml::node& node) {
    Settings& settings = scenario_.settings;
    if (key == "title") {
      scenario_.title = in_english(key, node);
    } else if (key == "about") {
      scenario_.about = in_english(key, node);
    } else if (key == "job") {
      settings.job = job_named(scalar(key, node));
    } else if (key == "input") {
      read_inputs(node);
    } else if (key == "then") {
      read_later_jobs(node);
    } else if (key == "repeat") {
      read_repeat(node);
    } else if (key == "stream") {
      read_stream(node);
    } else if (key == "simulate") {
      read_model(node);
    } else if (key == "base") {
      return;  // it was read first
    } else if (key == "compare") {
      read_compare(node);
    } else if (key == "folder") {
      settings.properties[property::kFolder] = fs::absolute(beside_file(scalar(key, node)));
    } else if (key == "files") {
      for (const std::string& file : list(key, node, scalar)) {
        add_to_list(settings, property::kFiles, fs::absolute(beside_file(file)).native());
      }
    } else if (key == "cmdenv") {
      for (const std::string& assignment : list(key, node, scalar)) {
        add_to_list(settings, property::kEnvironment, assignment);
      }
    } else if (key == "text") {
      scenario_.texts = {{std::string(kInlineInputName), scalar(key, node)}};
    } else if (key == "trace" && node.is_boolean()) {
      settings.no_trace = node.value<bool>() == false;
    } else if (key == "out") {
      settings.output = written_path(key, node);
    } else if (key == "trace" || key == "report") {
      settings.set(key, written_path(key, node));
    } else if (key == "properties") {
      each_entry(key, node, [&](const std::string& name, const toml::node& value) {
        settings.set_property(name, scalar(name, value));
      });
    } else if (key == "expect" && node.is_table()) {
      scenario_.expect = read_expectations(*node.as_table(), file_path());
    } else if (!is_lesson_ || !std::ranges::contains(kLessonKeys, key)) {
      read_option(key, node);
    }
  }

  void read_later_jobs(const toml::node& node) {
    if (!node.is_array_of_tables()) {
      throw Refusal("start each later job with the line [[then]]");
    }
    for (const toml::node& job : *node.as_array()) {
      refuse_keys(*job.as_table(),
                  {"text", "then", "base", "simulate", "expect", "compare", "out", "trace",
                   "report", "overwrite"},
                  "[[then]]. Put it above the first");
      ScenarioReader reader(file_path());
      reader.read_job(*job.as_table());
      if (reader.scenario_.settings.inputs.empty()) {
        reader.scenario_.settings.inputs = {std::string(kPreviousOutput)};
      }
      scenario_.then.push_back(reader.scenario_);
    }
  }

  void read_repeat(const toml::node& node) {
    constexpr std::int64_t kMostRounds = 1000;
    Repeat& repeat = scenario_.repeat = {.at_most = 100};
    each_entry("repeat", node, [&](const std::string& key, const toml::node& value) {
      if (key == "until_zero" || key == "until_same") {
        (key == "until_zero" ? repeat.until_zero : repeat.until_same) = scalar(key, value);
      } else if (key == "at_most") {
        repeat.at_most = number(key, value);
      } else {
        refuse_unknown(key, {"until_zero", "until_same", "at_most"});
      }
    });
    if (repeat.at_most < 1 || repeat.at_most > kMostRounds) {
      throw Refusal("at_most must be from 1 to the limit of {}", kMostRounds);
    }
  }

  /// Each is a path, or a table with a path and the mapper for it.
  void read_inputs(const toml::node& node) {
    const auto inputs = list("input", node, [&](std::string_view key, const toml::node& item) {
      std::pair<std::string, std::string> input;
      if (!item.is_table()) {
        input.first = scalar(key, item);
        return input;
      }
      each_entry(key, item, [&](const std::string& name, const toml::node& value) {
        if (name != "path" && name != "mapper") {
          refuse_unknown(name, {"path", "mapper"});
        }
        (name == "path" ? input.first : input.second) = scalar(name, value);
      });
      if (input.first.empty()) {
        throw Refusal(R"(an input needs a path, as in {{ path = "a.txt", mapper = "map_a" }})");
      }
      return input;
    });
    const bool has_mappers =
        std::ranges::any_of(inputs, [](const auto& input) { return !input.second.empty(); });
    for (const auto& [path, mapper] : inputs) {
      scenario_.settings.inputs.push_back(path == kPreviousOutput ? path : beside_file(path));
      if (has_mappers) {
        add_to_list(scenario_.settings, property::kInputMappers, mapper);
      }
    }
  }

  void read_stream(const toml::node& node) {
    each_entry("stream", node, [&](const std::string& key, const toml::node& value) {
      const auto found = std::ranges::find(kStreamingRoles, key, &StreamingRole::name);
      if (found == kStreamingRoles.end()) {
        refuse_unknown(key, {"mapper", "combiner", "reducer", "partitioner"});
      }
      scenario_.settings.properties[found->property] = scalar(key, value);
    });
  }

  void read_compare(const toml::node& node) {
    each_entry("compare", node, [&](const std::string& name, const toml::node& value) {
      const Option* const option = find_option(name);
      if (option == nullptr ? !name.contains('.') : !option->show) {
        throw Refusal("{} is no setting that a second run can differ in", shortened(name, 60));
      }
      Settings().set(name, scalar(name, value));
      scenario_.compare.emplace_back(name, scalar(name, value));
    });
  }

  /// A scenario may come from anyone, so it writes only below its own folder.
  std::string written_path(std::string_view key, const toml::node& node) const {
    const std::string path = beside_file(scalar(key, node));
    if (!is_inside(path, fs::absolute(file_path()).parent_path())) {
      throw Refusal("{} must lie in the scenario's own folder", key);
    }
    return path;
  }

  void read_option(std::string_view key, const toml::node& node) {
    Names known{"title",      "about",  "job",    "input",  "text",    "out",
                "properties", "expect", "then",   "repeat", "stream",  "compare",
                "folder",     "files",  "cmdenv", "base",   "simulate"};
    for (const Option& option : options()) {
      if (option.kind != Option::Kind::kProperty) {
        known.push_back(option.names.front());
      }
    }
    if (key == "expect") {
      throw Refusal("expect must be a table: start it with the line [expect]");
    }
    if (std::ranges::contains(kLessonKeys, key)) {
      throw Refusal("{} belongs to a lesson, which needs at least one [[stop]]", key);
    }
    if (!std::ranges::contains(known, key)) {
      known.append_range(kLessonKeys);
      refuse_unknown(key, known);
    }
    const Option* const option = find_option(key);
    scenario_.settings.set(key, option != nullptr && option->kind == Option::Kind::kList
                                    ? fmt::to_string(fmt::join(list(key, node, scalar), ","))
                                    : scalar(key, node));
    check_encoding_name(scenario_.settings.encoding);
  }

  Scenario scenario_;
  bool is_lesson_ = false;
};

}  // namespace

Scenario load_scenario(const fs::path& path) { return parse_scenario(read_text_file(path), path); }

Scenario parse_scenario(std::string_view toml, const fs::path& path) {
  return read_scenario(parse_toml(toml, path), path);
}

Scenario read_scenario(const toml::table& file, const fs::path& path) {
  return ScenarioReader(path).read(file);
}

Scenario read_changed_scenario(Scenario base, const toml::table& changes, const fs::path& path) {
  return ScenarioReader(path).read_changes(std::move(base), changes);
}

}  // namespace mrscope
