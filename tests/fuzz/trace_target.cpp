// The two kinds of file that the window opens.
#include <ranges>

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/external/history_trace.hpp"
#include "core/replay/narration.hpp"
#include "core/scenario/scenario_run.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

const fs::path kSource = MRSCOPE_SOURCE_DIR;

Seeds files_in(const fs::path& folder, std::string_view extension) {
  Seeds files;
  for (const fs::path& path : list_folder(folder)) {
    if (path.extension() == extension) {
      files.push_back(read_file(path));
    }
  }
  return files;
}

Seeds histories() { return files_in(kSource / "tests/core/external/histories", ".jhist"); }

Seeds traces() {
  Seeds seeds = files_in(kSource / "tests/core/trace", ".mrt");
  seeds.push_back(read_file(TracePath(scratch_file("seed.jhist", histories().front())).get()));
  const auto add = [&](const Scenario& scenario) {
    seeds.push_back(read_file(ScenarioRun(scenario).result().trace_file));
  };
  for (const char* name : {"movie-load.toml", "movie-bulkload.toml", "max-temperature.toml"}) {
    add(load_scenario(kSource / "scenarios" / name));
  }
  Scenario small{.settings = {.job = "wordcount", .mappers = 2, .reducers = 2, .buffer_bytes = 64},
                 .texts = {{"words.txt", "to be or\nnot to be\n"}}};
  small.settings.reduce_memory_bytes = 100;  // so that reducers merge too
  add(small);
  small.settings.reducers = 0;
  add(small);
  return seeds;
}

/// The window gets the converted trace, and the trace's target draws those.
void read_history(Bytes input) {
  const TracePath converted(scratch_file("job.jhist", input));
  try {
    const Replay replay(converted.get());
    narrate(replay, {replay.story().size() / 2}, Words::in("en"));
    narrate(replay, {replay.story().size() - 1}, Words::in("en"));
  } catch (const Error& problem) {
    expect(Bytes(problem.what()).contains("limit"), problem.what());
    throw;
  }
}

/// A JSON history is read without its schema, which would take most of the mutations.
Seeds short_histories() {
  Seeds seeds = histories();
  for (std::string& seed : seeds) {
    if (seed.starts_with("Avro-Json\n")) {
      const std::size_t schema = seed.find('\n') + 1;
      seed.replace(schema, seed.find('\n', schema) - schema, "{}");
    }
  }
  using namespace std::string_literals;
  seeds.push_back(R"(Avro-Binary
{"type":"record","name":"E","fields":[{"name":"type","type":{"type":"enum","name":"T","symbols":)"
                  R"(["JOB_INITED"]}},{"name":"event","type":["E",{"type":"map","values":)"
                  R"(["string","long","double",{"type":"fixed","name":"F","size":1}]}]}]})"
                  "\n\0\2\4\x0ajobid\0\2j\x12totalMaps\2\4\0"s);
  return seeds;
}

}  // namespace

const Target kTrace{"trace", [](Bytes input) { look_at(scratch_file("job.mrt", input)); }, traces};
const Target kHistory{"history", read_history, short_histories};

}  // namespace mrscope::fuzz
