// Java twins and job histories in the window.
#include "core/jobs/built_in.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"

namespace mrscope::test {
namespace {

using gui::Run;

TEST_CASE("The Task view shows a built-in job's Java twin, until it is asked for C++ again") {
  Headless window(Run::make(gui::demo_scenario()));
  window.click("Task");
  CHECK_SAYS(window.text(), "emit(word, 1);");
  window.click("Java");
  CHECK_SAYS(window.text(), "context.write(word, one);");
  CHECK(!window.text().contains("import "));
  window.click("C++");
  CHECK(!window.text().contains("context.write"));

  for (const Job& job : built_in_jobs()) {
    INFO(job.name);
    CHECK(java_twin_of(job.name).contains("configure(Job job)") == (job.name != "movie-bulkload"));
  }
}

TEST_CASE("A job history opens in every view, and beside a local run") {
  const std::string folder = MRSCOPE_SOURCE_DIR "/tests/core/external/histories/";
  Headless window(Run::make(gui::demo_scenario()));
  window.click("Compare");
  window.click("Pin this run");
  window.session.open({folder + "wordcount-binary.jhist"});
  window.settle();
  window.press(ImGuiKey_End);
  window.click("Compare");
  CHECK_SAYS(window.text(), "Launched map attempts");
  window.click("Counters");
  CHECK_SAYS(window.text(), "Counted on the cluster");
  for (const char* view : {"Timeline", "Cluster"}) {
    window.click(view);
    CHECK_SAYS(window.text(), "localhost:");
  }
  for (const char* view : {"Flow", "Task", "Table"}) {
    window.click(view);
    CHECK_SAYS(window.text(), "A job history has no records");
  }

  window.session.open({folder + "failed-binary.jhist"});
  window.settle();
  CHECK_SAYS(window.text(), "m_000000_1 failed");
  CHECK(!window.text().contains("Edit code"));
}

}  // namespace
}  // namespace mrscope::test
