// The simulator, against times that can be worked out on paper.
#include "core/simulator/simulate.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "core/replay/counters_at.hpp"
#include "core/replay/narration.hpp"
#include "core/scenario/rerun.hpp"
#include "core/scenario/scenario_run.hpp"
#include "core/simulator/model.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

/// 8,000 bytes in 8 maps. A map takes 10 s, and nothing else takes any time.
Settings plain(const Options& options) {
  Settings settings{.job = std::string(kSimulatedJob), .mappers = 8, .reducers = 2};
  for (const char* key : {"disk_rate", "network_rate", "reduce_rate", "task_startup", "spread"}) {
    settings.set(fmt::format("simulate.{}", key), "0");
  }
  settings.set("simulate.input", "8000");
  settings.set("simulate.map_rate", "100");
  for (const auto& [name, value] : options) {
    settings.set(name, value);
  }
  return settings;
}

auto takes(const Options& options) {
  const RunResult result = simulate(plain(options));
  REQUIRE(result.succeeded());
  return Catch::Approx(static_cast<double>(result.duration) / 1e9).margin(0.3);
}

TEST_CASE("A rate is in bits where people mean bits") {
  for (const auto& [text, bytes] : {std::pair("100Mb/s", 12.5e6),
                                    {"100 Mbps", 12.5e6},
                                    {"1gbit/s", 125e6},
                                    {"8kbit", 1e3},
                                    {"2MB/s", 2.0 * kMiB},
                                    {"2mb/s", 2.0 * kMiB}}) {
    Model model;
    model.set("network_rate", text);
    CHECK(model.network_rate == bytes);
  }
}

TEST_CASE("Reducers that start while maps wait do not crowd on a node") {
  const RunResult result = simulate(plain({{"nodes", "20"},
                                           {"mappers", "400"},
                                           {"reducers", "10"},
                                           {"backups", "false"},
                                           {"simulate.spread", "0.3"},
                                           {"mrscope.sample.seed", GENERATE("1", "2", "3")}}));
  std::set<std::int64_t> nodes;
  for (const auto& attempt : result.cluster->attempts) {
    if (!attempt.task.is_map()) {
      nodes.insert(attempt.node);
    }
  }
  CHECK(nodes.size() == 10);
}

TEST_CASE("Simulated time follows from slots, cores, disks and links") {
  CHECK(takes({{"threads", "1"}}) == 80);
  CHECK(takes({{"threads", "3"}}) == 30);
  CHECK(takes({{"nodes", "4"}}) == 10);
  CHECK(takes({{"nodes", "4"}, {"simulate.cores", "1"}}) == 20);
  CHECK(takes({{"nodes", "4"}, {"simulate.reduce_rate", "400"}}) == 20);
  CHECK(takes({{"nodes", "4"}, {"simulate.task_startup", "2"}, {"simulate.job_startup", "5"}}) ==
        5 + 12 + 2);
  // One disk reads and writes 8,000 bytes.
  CHECK(takes({{"threads", "8"}, {"reducers", "0"}, {"simulate.disk_rate", "100"}}) == 160);
  // Each reducer pulls 3,000 bytes over its own link, and both pull 4,000 between the two racks.
  const auto with = [](const char* link) {
    return Options{{"nodes", "4"}, {"simulate.output_copies", "1"}, {link, "100"}};
  };
  CHECK(takes(with("simulate.network_rate")) == 10 + 30);
  CHECK(takes(with("simulate.backbone_rate")) == 10 + 40);
}

TEST_CASE("A simulated cluster recovers as a real one does") {
  const Options straggler{{"nodes", "8"}, {"slots", "1"}, {"slow", "map:3:9"}};
  // The other maps end just after second 10, and stragglers are looked for on whole seconds.
  CHECK(takes(straggler) == 11 + 10);
  Options alone = straggler;
  alone.emplace_back("backups", "false");
  CHECK(takes(alone) == 90);
  // Two finished maps run again from second 12 to 22, while the reducers wait for them. The 1,000
  // bytes that each reducer then still lacks take it 2.5 s.
  CHECK(takes({{"nodes", "4"}, {"simulate.copy_rate", "400"}, {"restart", "3@11"}}) == 24.5);
  CHECK(takes({{"nodes", "4"}, {"fail", "reduce:0"}, {"simulate.reduce_rate", "400"}}) >= 23);
  // A reduce phase of 0.8 s, of which the first tenth of a second lies before a whole one.
  CHECK(simulate(plain({{"fail", "reduce:0"},
                        {"simulate.reduce_rate", "5000"},
                        {"simulate.job_startup", "0.9"}}))
            .notes.empty());
  CHECK_SAYS(simulate(plain({{"fail", "map:0x4"}})).error, "map 0 failed 4 times");
}

TEST_CASE("Under chaos, every simulated reducer that counts fetches each map once") {
  const Workspace space;
  for (int seed = 0; seed < 60; ++seed) {
    INFO("seed " << seed);
    Settings settings = plain({{"chaos", std::to_string(seed)},
                               {"nodes", std::to_string(1 + (seed % 5))},
                               {"simulate.copy_rate", "900"},
                               {"simulate.spread", "0.5"}});
    settings.trace = space / "trace.mrt";
    REQUIRE(simulate(settings).succeeded());
    const Trace trace(settings.trace);
    REQUIRE(trace.all<event::Fetch>().size() == 16);
    for (std::int64_t index = 0; const event::Fetch& fetch : trace.all<event::Fetch>()) {
      REQUIRE(fetch.map == index++ % 8);
    }
  }
}

TEST_CASE("A simulated trace says that it is one, sums many fetches, and can be made again") {
  const Workspace space;
  Settings settings = plain({{"mappers", "2000"}, {"reducers", "60"}, {"nodes", "50"}});
  settings.trace = space / "trace.mrt";
  const RunResult result = simulate(settings);
  const Replay replay(settings.trace);
  CHECK(replay.trace().all<event::Fetch>().size() == 60);
  CHECK(replay.trace().all<event::Fetch>().front().maps == 2000);
  CHECK_SAYS(narrate(replay, {}, Words::in("en")).explanation, "simulated");
  CHECK_SAYS(narrate(replay, {.time = 1000}, Words::in("en")).explanation, "simulated");
  std::int64_t shuffled = 0;
  for (const event::Rate& rate : replay.trace().all<event::Rate>()) {
    shuffled += rate.shuffle_bytes;
  }
  CHECK(shuffled == 8000);

  const fs::path copy = space / "copy.toml";
  write_scenario(scenario_of(replay.trace()), copy);
  CHECK(ScenarioRun(load_scenario(copy)).result().duration == result.duration);
}

TEST_CASE("A simulation's shuffle counters rise while reducers fetch, singly or summed") {
  const Workspace space;
  const auto [maps, reducers] = GENERATE(std::pair(8, 2), std::pair(2000, 60));
  // Each reducer fetches from second 10 to 110, and then reduces for as long again.
  const std::string rate = std::to_string(8000.0 / reducers / 100);
  Settings settings = plain({{"nodes", std::to_string(maps)},
                             {"slots", "1"},
                             {"backups", "false"},
                             {"mappers", std::to_string(maps)},
                             {"reducers", std::to_string(reducers)},
                             {"simulate.map_rate", std::to_string(8000.0 / maps / 10)},
                             {"simulate.copy_rate", rate},
                             {"simulate.reduce_rate", rate}});
  settings.trace = space / "trace.mrt";
  REQUIRE(simulate(settings).succeeded());
  const Replay replay(settings.trace);
  const auto at = [&](Nanos second) {
    return counters_at(replay, {.time = second * 1'000'000'000});
  };
  CHECK(at(9)[Counter::kReduceShuffleBytes] == 0);
  CHECK(at(61)[Counter::kReduceShuffleBytes] == Catch::Approx(4000).epsilon(0.05));
  CHECK(at(160)[Counter::kShuffledMaps] == maps * reducers);
}

TEST_CASE("A simulated map counts from the step in which it wins against its backup") {
  const Workspace space;
  Settings settings = plain({{"nodes", "8"}, {"slots", "1"}, {"slow", "map:3:9"}});
  settings.trace = space / "trace.mrt";
  REQUIRE(simulate(settings).succeeded());
  const Replay replay(settings.trace);
  const Moment maps_end{replay.story().begin(Stage::kShuffle) - 1};
  CHECK(counters_at(replay, maps_end)[Counter::kMapOutputMaterializedBytes] == 8000);
}

TEST_CASE("Costs that are measured from a trace scale with the input") {
  Workspace space;
  const RunResult real = run(space.settings("total-sort", repeated("some line\n", 200000)));
  Settings settings{.job = std::string(kSimulatedJob), .mappers = 1, .threads = 1};
  settings.set("simulate.from_trace", real.trace_file.native());
  settings.set("simulate.input", "200000000");
  CHECK(simulate(settings).counters[Counter::kReduceShuffleBytes] ==
        100 * real.counters[Counter::kReduceShuffleBytes]);

  const RunResult tiny = run(space.settings("total-sort", "some line\n"));
  settings.set("simulate.from_trace", tiny.trace_file.native());
  CHECK_SAYS(refusal_of([&] { simulate(settings); }), "larger sample");
}

TEST_CASE("The simulate command plots rates, writes a trace and names a mistake's line") {
  const Workspace space;
  space.write("big.toml", "nodes = 40\nreducers = 9\n[simulate]\ninput = \"20GB\"\n");
  const Ended ended =
      run_program(space.path(), {"simulate", "big.toml", "--sweep", "--report", "report.json"});
  CHECK(ended.status == 0);
  CHECK_SAYS(ended.out, "Simulated, not run: 640 maps and 9 reducers on 40 nodes");
  CHECK_SAYS(ended.out, "shuffle |");
  CHECK_SAYS(ended.out, "     80 ");
  CHECK_SAYS(read_file(space / "report.json"), "\"simulated\": true");
  CHECK(Trace(space / "big.mrt").job().origin == event::Origin::kSimulation);

  space.write("typo.toml", "[simulate]\ninput = \"1GB\"\ndisc_rate = 5\n");
  CHECK_SAYS(run_program(space.path(), {"simulate", "typo.toml"}).err,
             "typo.toml:3: a simulation has no \"disc_rate\". Did you mean \"disk_rate\"?");
  CHECK_SAYS(run_program(space.path(), {"simulate", "big.toml", "-D", "simulate.map_rate=1"}).err,
             "which is the limit");
  CHECK(run_program(space.path(), {"simulate", "big.toml", "--trace", "typo.toml"}).status == 2);
}

}  // namespace
}  // namespace mrscope::test
