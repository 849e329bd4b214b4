#include "core/lesson/lesson.hpp"

#include "core/external/load_job.hpp"
#include "core/input/encoding.hpp"

namespace mrscope {

std::span<const PictureKind> picture_kinds() {
  static const std::vector<PictureKind> all{
      {"flow", false, {"input", "map", "sort", "shuffle", "reducer", "output"}},
      {"task", false, {"ruler", "ring", "spill", "fetches", "merge", "calls", "code"}},
      {"timeline"},
      {"counters", false, {"counter"}},
      {"cluster", false, {"node", "tasks", "rates", "log"}},
      {"table", false, {"log", "regions", "rows", "row"}},
      {"compare", false, {}, true},
      {"input", true, {}, true},
      {"code", true, {}, true},
      {"splits", true, {}, true},
      {"rulers", true, {"map"}},
      {"trips", true},
      {"combines", true},
      {"loads", true, {}, true},
      {"groups", true, {}, true},
      {"outputs", true, {}, true},
      {"ranks", true, {}, true},
      {"folder", true},
      {"progress", true},
      {"rates", true, {}, true},
      {"bars", true, {}, true},
  };
  return all;
}

std::vector<Scenario*> Lesson::scenarios() {
  std::vector<Scenario*> all;
  for (Variant& variant : variants) {
    all.push_back(&variant.scenario);
  }
  for (Stop& stop : stops) {
    if (stop.solution) {
      all.push_back(&stop.solution->scenario);
    }
  }
  return all;
}

void Lesson::trust() {
  for (Scenario* scenario : scenarios()) {
    scenario->trusted = true;
  }
}

std::vector<fs::path> Lesson::hold_sources() {
  std::vector<fs::path> files;
  const auto hold = [&](Scenario& job) {
    if (is_python_job(job.settings.job)) {
      job.job_source = job.job_source ? *job.job_source : read_text_file(job.settings.job);
      files.emplace_back(job.settings.job);
    }
  };
  for (Scenario* scenario : scenarios()) {
    hold(*scenario);
    std::ranges::for_each(scenario->then, hold);
  }
  return files;
}

std::vector<Scenario> carry_change(std::vector<Scenario> setups, std::size_t changed,
                                   const Scenario& after) {
  const Scenario before = setups[changed];
  for (Scenario& setup : setups) {
    Settings& settings = setup.settings;
    if (setup.texts == before.texts && settings.inputs == before.settings.inputs) {
      setup.texts = after.texts;
      settings.inputs = after.settings.inputs;
    }
    if (settings.job == before.settings.job && setup.job_source == before.job_source) {
      settings.job = after.settings.job;
      setup.job_source = after.job_source;
      setup.trusted = setup.trusted || after.trusted;
      if (settings.properties == before.settings.properties ||
          settings.job != before.settings.job) {
        settings.properties = after.settings.properties;
      }
    }
    // Made anew, since set() cannot take an option back to "not set".
    Settings carried{.job = settings.job, .inputs = settings.inputs};
    for (const Option& option : options()) {
      if (option.show) {
        const bool is_alike = option.show(settings) == option.show(before.settings);
        if (const std::string value = option.show(is_alike ? after.settings : settings);
            value != option.show(carried)) {
          carried.set(option.names.front(), value);
        }
      }
    }
    carried.properties = settings.properties;
    settings = carried;
  }
  setups[changed] = after;
  return setups;
}

bool is_same_setup(const Scenario& a, const Scenario& b) {
  return a.settings == b.settings && a.texts == b.texts && a.job_source == b.job_source &&
         std::ranges::equal(a.then, b.then, is_same_setup);
}

}  // namespace mrscope
