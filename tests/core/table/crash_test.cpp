#ifdef __linux__

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "core/table/table_writer.hpp"
#include "tests/core/table/failing_disk.hpp"
#include "tests/core/table/table_support.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

const Options kTiny{{"threads", "1"},
                    {"hbase.hregion.memstore.flush.size", "500B"},
                    {"hbase.hstore.compactionThreshold", "2"},
                    {"hbase.hregion.max.filesize", "6KB"}};

/// A store with two tables, and a way to try one piece of work on it with every possible fault.
class Trial {
 public:
  Trial() {
    Settings settings = this->settings("movie-load", ratings(4), "overwrite");
    settings.split_keys = "00050";
    REQUIRE(run(settings).succeeded());
    settings.table = "other";
    REQUIRE(run(settings).succeeded());
    before = cells();
    fs::remove_all(store / "runs");
    fs::rename(store, workspace / "pristine");
  }

  Settings settings(const std::string& job, const std::string& text, const std::string& mode) {
    Settings settings = workspace.settings(job, text, kTiny);
    settings.set(mode, "true");
    settings.output = store;
    return settings;
  }

  /// Returns each different table that a fault left, with the finished one last.
  std::vector<Lines> outcomes(Fault fault, const std::function<bool()>& work) {
    std::vector<Lines> tables;
    std::set<Lines> said_to_be_done;
    for (int call = 0;; ++call) {
      CAPTURE(call);
      fs::remove_all(store);
      fs::copy(workspace / "pristine", store, fs::copy_options::recursive);
      const Ending ending = run_with_fault(fault, call, work);
      REQUIRE(ending != Ending::kCrashed);
      REQUIRE(call < 1000);
      REQUIRE(cells_of(store, "other") == before);
      const Lines now = cells();
      if (tables.empty() || tables.back() != now) {
        tables.push_back(now);
      }
      if (ending == Ending::kNoFault || ending == Ending::kSucceeded) {
        said_to_be_done.insert(now);
      }
      if (ending == Ending::kNoFault) {
        REQUIRE(call > 0);
        REQUIRE(said_to_be_done == std::set{now});
        return tables;
      }
      REQUIRE(run_with_fault(Fault::kKill, INT32_MAX, [&] { return reopen(); }) ==
              Ending::kNoFault);
      REQUIRE(cells() == now);
    }
  }

  Workspace workspace;
  fs::path store = workspace / "store";
  Lines before;

 private:
  Lines cells() const {
    return Store(store, Store::Access::kRead).has("movie_22") ? cells_of(store, "movie_22")
                                                              : Lines();
  }

  /// The next writer must get in, and be able to flush what the log holds.
  bool reopen() const {
    if (const Store reopened(store, Store::Access::kWrite); reopened.has("movie_22")) {
      TableWriter(reopened.folder_of("movie_22"), {}).flush_all();
    }
    return true;
  }
};

TEST_CASE("A bulk load or an overwrite happens entirely or not at all") {
  const Fault fault = GENERATE(Fault::kKill, Fault::kDiskFull);
  const auto [job, mode, rows] =
      GENERATE(table<std::string, std::string, std::size_t>({{"movie-bulkload", "append", 12},
                                                             {"movie-bulkload", "overwrite", 8},
                                                             {"movie-load", "overwrite", 8}}));
  CAPTURE(fault, job, mode);
  Trial trial;
  const Settings settings = trial.settings(job, ratings(8, 20), mode);
  const auto tables = trial.outcomes(fault, [&] { return run(settings).succeeded(); });
  REQUIRE(tables.size() == 2);
  CHECK(tables.front() == trial.before);
  CHECK(tables.back().size() == 4 * rows);
}

TEST_CASE("Appended Puts that are cut short leave whole rows, and all earlier ones") {
  const Fault fault = GENERATE(Fault::kKill, Fault::kDiskFull);
  CAPTURE(fault);
  Trial trial;
  const Settings settings = trial.settings("movie-load", ratings(8, 20), "append");
  const auto tables = trial.outcomes(fault, [&] { return run(settings).succeeded(); });
  CHECK(tables.size() > 2);
  CHECK(tables.front() == trial.before);
  CHECK(tables.back().size() == 4 * 12);
  for (const Lines& table : tables) {
    CHECK(table.size() % 4 == 0);
    CHECK(std::ranges::includes(table, trial.before));
    CHECK(std::ranges::includes(tables.back(), table));
  }
}

TEST_CASE("A drop that is cut short leaves the whole table or none") {
  Trial trial;
  const auto tables = trial.outcomes(Fault::kKill, [&] {
    Store(trial.store, Store::Access::kWrite).drop("movie_22");
    return true;
  });
  CHECK(tables == std::vector{trial.before, Lines()});
}

TEST_CASE("A first load that is cut short does not stand in the way of the next") {
  const Fault fault = GENERATE(Fault::kKill, Fault::kDiskFull);
  Workspace workspace;
  Settings settings = workspace.settings("movie-bulkload", ratings(3), {{"overwrite", "true"}});
  const auto load = [&] { return run(settings).succeeded(); };
  for (int call = 0; run_with_fault(fault, call, load) != Ending::kNoFault; ++call) {
    CAPTURE(fault, call);
    REQUIRE(run_with_fault(fault, INT32_MAX, load) == Ending::kNoFault);
    REQUIRE(cells_of(settings.output, "movie_22").size() == 12);
    REQUIRE(list_folder(fs::path(settings.output) / "tables/movie_22/data/cf").size() == 1);
    fs::remove_all(settings.output);
  }
}

}  // namespace
}  // namespace mrscope::test

#endif
