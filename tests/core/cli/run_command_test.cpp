// The real program: its flags, its exit status, and what is left when something goes wrong.
#include <csignal>
#include <fstream>
#include <thread>

#include "core/trace/trace.hpp"
#include "tests/support/program.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using Names = std::vector<std::string>;

const std::string kCounts = "a\t1\nb\t2\n";
const Names kResult = {"_SUCCESS", "_trace.mrt", "part-r-00000"};

struct RunTest {
  RunTest() { space.write("in.txt", "a b\nb\n"); }

  Ended wordcount(Arguments arguments, const std::string& prelude = ":") const {
    arguments.insert(arguments.begin(), {"run", "wordcount"});
    return run_program(space.path(), arguments, prelude);
  }
  std::string refusal(const Arguments& arguments) const {
    const Ended ended = wordcount(arguments);
    CHECK(ended.status == 2);
    CHECK(ended.out.empty());
    return ended.err;
  }

  /// Starts minutes of work into `out`, and returns once a map of it is running.
  std::unique_ptr<Program> start_long_job(bool over_earlier_result) const {
    Arguments arguments{"run", "wordcount", "--buffer", "1KB", "--threads", "2", "--overwrite"};
    arguments.insert(arguments.end(), 2000, "long.txt");
    arguments.emplace_back("out");
    space.write("long.txt", repeated("to be or not to be\n", 50'000));
    if (over_earlier_result) {
      REQUIRE(wordcount({"in.txt", "out"}).status == 0);
    }
    auto program = std::make_unique<Program>(space.path(), arguments);
    const fs::path work = space / (over_earlier_result ? ".out.mrscope-new" : "out");
    for (int waits = 0; !fs::exists(work / "_temporary/local/attempt_local_0001_m_000000_0.spills");
         ++waits) {
      REQUIRE(waits < 12'000);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return program;
  }

  /// After a fault, there is the earlier result or none, and --overwrite makes a clean new one.
  void check_recovery(bool had_result) const {
    CHECK(fs::exists(space / "out/_SUCCESS") == had_result);
    CHECK(output_of(space / "out") == (had_result ? kCounts : ""));
    CHECK_SAYS(refusal({"in.txt", "out"}), "Add --overwrite");
    CHECK(wordcount({"in.txt", "in.txt", "out", "--overwrite"}).status == 0);
    CHECK(output_of(space / "out") == "a\t2\nb\t4\n");
    CHECK(names_in(space / "out") == kResult);
    CHECK(!fs::exists(space / ".out.mrscope-new"));
    fs::remove_all(space / "out");
  }

  Workspace space;
};

TEST_CASE_METHOD(RunTest, "A run prints timings, Hadoop's counters, and where things are") {
  const Ended ended = wordcount({"in.txt", "out"});
  CHECK(ended.status == 0);
  CHECK(ended.err.empty());
  for (const char* const words : {"map 0", "reduce 0", "\t\tMap output records=3\n",
                                  "\t\tShuffled Maps =1\n", "out/_trace.mrt"}) {
    CHECK_SAYS(ended.out, words);
  }
  CHECK(names_in(space / "out") == kResult);
}

TEST_CASE_METHOD(RunTest, "Flags stand anywhere, and paths are taken as they are in any locale") {
  const Names odd = {"[a,b]", "[[xx]]", "中 文, (1).txt", "check"};
  for (const std::string& name : odd) {
    space.write(name, "a\n");
  }
  const Ended ended =
      wordcount({"--combiner", odd[0], "-D", "mapreduce.job.reduces=2", odd[1], "--no-trace",
                 odd[2], "-Dio.sort.mb=1", odd[3], "[出,力]", "--threads=1"},
                "export LC_ALL=C");
  CHECK(ended.err.empty());
  CHECK(parts_of(space / "[出,力]") == Names{"a\t4\n", ""});
  CHECK(!fs::exists(space / "[出,力]/_trace.mrt"));
}

TEST_CASE_METHOD(RunTest,
                 "Wrong usage exits with 2, names the nearest right thing, and writes nothing") {
  CHECK_SAYS(refusal({"in.txt", "out", "--reducer", "2"}), "Did you mean --reducers?");
  CHECK_SAYS(refusal({"in.txt", "out", "--reducers", "two"}), "whole number");
  CHECK_SAYS(refusal({"in.txt", "out", "-D", "io.sort.mb"}), "key=value");
  CHECK_SAYS(refusal({"in.txt"}), "and then OUT");
  CHECK_SAYS(refusal({"in.txt", "new/folders/out", "--mappers", "99"}), "fewer bytes");
  CHECK_SAYS(run_program(space.path(), {"run", "wordcont", "in.txt", "out"}).err,
             "Did you mean wordcount?");
  CHECK(run_program(space.path(), {"trace", "export", "in.txt"}).status == 2);
  CHECK(names_in(space.path()) == Names{"in.txt"});
  for (const Arguments& help :
       {Arguments{"run", "--help"}, {"check", "--help"}, {"trace", "export", "--help"}}) {
    CHECK_SAYS(run_program(space.path(), help).out, "Example:\n  mrscope " + help.front());
  }
}

TEST_CASE_METHOD(RunTest, "Nothing that mrscope did not write is written over") {
  space.write("notes/mine.txt", "mine");
  CHECK_SAYS(refusal({"in.txt", "notes", "--overwrite"}), "holds mine.txt");
  CHECK_SAYS(refusal({"in.txt", "notes/mine.txt", "--overwrite"}), "is a file");
  CHECK_SAYS(refusal({"in.txt", "out", "--trace", "notes/mine.txt"}), "not written over");
  CHECK_SAYS(refusal({"in.txt", "out", "--report", "in.txt"}), "not written over");
  CHECK(read_file(space / "notes/mine.txt") == "mine");

  REQUIRE(wordcount({"in.txt", "out", "--reducers", "3", "--report", "out/r.json", "--trace",
                     "out/t.mrt"})
              .status == 0);
  CHECK_SAYS(refusal({"out/part-r-00000", "out", "--overwrite"}), "input to this job");
  CHECK(wordcount({"in.txt", "out", "--overwrite", "--trace", "out/u.mrt"}).status == 0);
  CHECK(names_in(space / "out") == Names{"_SUCCESS", "part-r-00000", "u.mrt"});
}

TEST_CASE_METHOD(RunTest, "Ctrl-C leaves a whole trace and no half result") {
  for (const bool had_result : {false, true}) {
    const auto program = start_long_job(had_result);
    program->send(SIGINT);
    const Ended ended = program->wait();
    CHECK(ended.status == 1);
    CHECK_SAYS(ended.err, "interrupted");
    CHECK(Trace(space / (had_result ? "out.failed.mrt" : "out")).end().outcome ==
          event::Outcome::kKilled);
    check_recovery(had_result);
  }
}

TEST_CASE_METHOD(RunTest,
                 "While a run lives its output is its own, and kill -9 leaves no half result") {
  for (const bool had_result : {false, true}) {
    const auto program = start_long_job(had_result);
    CHECK_SAYS(refusal({"in.txt", "out", "--overwrite"}), "another mrscope is writing");
    program->send(SIGKILL);
    CHECK(program->wait().status == 128 + SIGKILL);
    check_recovery(had_result);
  }
}

TEST_CASE_METHOD(RunTest, "Input that changes during a run fails it") {
  for (const bool had_result : {false, true}) {
    const auto program = start_long_job(had_result);
    std::ofstream(space / "long.txt", std::ios::app) << "more\n";
    const Ended ended = program->wait();
    CHECK(ended.status == 1);
    CHECK_SAYS(ended.err, "long.txt changed while the job was reading it");
    check_recovery(had_result);
  }
}

TEST_CASE_METHOD(RunTest, "A report never takes the place of the trace or the rejected lines") {
  for (const char* report : {"out/_trace.mrt", "out/_rejected"}) {
    CHECK(wordcount({"in.txt", "out", "--report", report}).status == 2);
  }
  CHECK(wordcount({"in.txt", "out", "--trace", "a.mrt", "--report", "./a.mrt"}).status == 2);
}

TEST_CASE_METHOD(RunTest, "A full disk fails the run, and says so") {
  std::string distinct_words;  // repeats would take no room
  for (int word = 0; word < 100'000; ++word) {
    distinct_words += fmt::format("w{}\n", word);
  }
  space.write("large.txt", distinct_words);
  for (const bool had_result : {false, true}) {
    if (had_result) {
      REQUIRE(wordcount({"in.txt", "out"}).status == 0);
    }
    const Ended ended = wordcount({"large.txt", "out", "--overwrite"}, "ulimit -f 200");
    CHECK(ended.status == 1);
    CHECK_SAYS(ended.err, "Free some disk space");
    check_recovery(had_result);
  }
}

}  // namespace
}  // namespace mrscope::test
