// Traces with good checksums and bad contents.
#include "tests/fuzz/trace_parts.hpp"
#include "tests/gui/headless.hpp"
#include "tests/support/says.hpp"
#include "tests/support/workspace.hpp"

namespace mrscope::test {
namespace {

using fuzz::TraceParts;

struct Stranger {
  fs::path trace() const { return space.write("stranger.mrt", parts.bytes()); }
  std::string refusal() const {
    return refusal_of([&] { const Trace opened(trace()); });
  }
  void load(const char* scenario) {
    gui::Run::make(load_scenario(fs::path(MRSCOPE_SOURCE_DIR "/scenarios") / scenario))
        ->replay.trace()
        .save_as(space / "made.mrt");
    parts = TraceParts(space / "made.mrt");
  }

  Workspace space;
  TraceParts parts{MRSCOPE_SOURCE_DIR "/tests/core/trace/cluster-v2.mrt"};
};

TEST_CASE_METHOD(Stranger, "A small trace cannot ask for much memory") {
  const std::size_t job = event::Event(event::Job()).index();
  SECTION("by many events") { parts.events.insert(parts.events.end(), 3'500'000, {job}); }
  SECTION("by a long list") {
    constexpr std::int64_t kNotes = 40'000'000;
    Buffer<char> fields;
    fields.append(std::string(4, '\0'));
    Encoder(fields).put(kNotes);
    parts.events.emplace_back(event::Event(event::JobEnd()).index(),
                              std::string(fields.view()).append(kNotes, '\0'));
  }
  CHECK_SAYS(refusal(), "which is the limit for a trace of");
}

TEST_CASE_METHOD(Stranger, "Numbers that could not be added up are refused") {
  SECTION("together") {
    parts.edit_all<event::Fetch>([](auto& fetch) { fetch.bytes = std::int64_t{1} << 59; });
  }
  SECTION("in a counter") {
    parts.edit_all<event::JobEnd>([](auto& end) { end.counters.front().value = INT64_MIN; });
  }
  SECTION("as a time") {
    parts.edit_all<event::JobEnd>([](auto& end) { end.end_ns = INT64_MAX; });
  }
  CHECK_SAYS(refusal(), "past the limit");
}

TEST_CASE_METHOD(Stranger, "What no run could have done is refused on opening, and not later") {
  SECTION("negative records") {
    parts.edit_all<event::Fetch>([](auto& fetch) { fetch.records = -1; });
  }
  SECTION("a reducer that spills") {
    parts.edit_all<event::Spill>([](auto& spill) { spill.task = TaskId::reduce(0); });
  }
  SECTION("a simulation with heartbeats") {
    parts.edit_all<event::Job>([](auto& job) {
      job.origin = event::Origin::kSimulation;
      job.detailed = false;
    });
  }
  SECTION("a block that lacks its calls") { parts.blocks.back().body.pop_back(); }
  SECTION("a load of no file") {
    load("movie-bulkload.toml");
    parts.edit_all<event::TableStep>([](auto& step) { step.outputs.clear(); });
  }
  CHECK_SAYS(refusal(), "do not describe one run");
}

TEST_CASE_METHOD(Stranger, "The Table view takes nothing for granted") {
  load("movie-bulkload.toml");
  SECTION("rows from no reduce call") {
    load("movie-load.toml");
    parts.edit_all<event::Record>([](auto& record) { record.at = -1; });
  }
  SECTION("regions out of order") {
    parts.edit_all<event::Table>([](auto& table) { std::ranges::reverse(table.split_keys); });
  }
  SECTION("more groups counted than there were calls") {
    parts.edit_all<event::Job>([](auto& job) { job.detailed = false; });
    parts.edit_all<event::Input>([](auto& input) { input.path = "/nowhere"; });
    parts.blocks.clear();
  }
  Headless window(gui::Run::from_trace(trace()));
  window.click("Table");
  window.press(ImGuiKey_End);
  for (int back = 0; back < 6; ++back) {
    window.press(ImGuiKey_LeftArrow);
  }
  CHECK_SAYS(window.text(), "movie_22");
}

TEST_CASE_METHOD(Stranger, "A trace's settings write no file, whatever is changed in the window") {
  const std::string victim = space.write("victim", "mine");
  parts.edit_all<event::Job>([&](auto& job) {
    job.settings = {{"trace", victim}, {"report", victim}, {"out", victim}, {"overwrite", "true"}};
  });
  parts.edit_all<event::Input>([&](auto& input) { input.name = victim; });
  Headless window(gui::Run::from_trace(trace()));
  window.session.set("reducers", "3");
  window.settle();
  CHECK(window.session.replay().job().reducers == 3);
  CHECK(read_file(victim) == "mine");
  CHECK(names_in(space.path()) == std::vector<std::string>{"stranger.mrt", "victim"});
}

TEST_CASE_METHOD(Stranger, "A trace's code runs only once the user has agreed") {
  const std::string code =
      fmt::format("open({:?}, 'w')\ndef map(k, v): yield v, 1\n", (space / "ran").native());
  const std::string input = space.write("words", "a\n");
  parts.edit_all<event::Job>([&](auto& job) {
    job.name = "job.py";
    job.source = code;
    job.settings.clear();
    job.detailed = false;  // so that the views ask for a second run
  });
  parts.edit_all<event::Input>([&](auto& file) { file.path = input; });
  Headless window(gui::Run::from_trace(trace()));
  for (const gui::ViewType& view : gui::view_types()) {
    window.app.show_view(view.name);
    window.press(ImGuiKey_DownArrow);
  }
  window.session.start_sweep("reducers");
  window.settle();
  window.session.select_key("the");
  window.settle();
  window.press(ImGuiKey_Enter);
  window.press(ImGuiKey_Escape);
  window.session.set("reducers", "3");
  window.settle();
  CHECK(!fs::exists(space / "ran"));

  window.click(Words::in("en")("consent.yes"));
  CHECK(fs::exists(space / "ran"));
}

TEST_CASE_METHOD(Stranger,
                 "A trace cannot have a device, a folder or a pattern read as its input") {
  const auto inputs_with = [&](const std::string& path) {
    parts.edit_all<event::Input>([&](auto& input) { input.path = path; });
    return Trace(trace()).settings().inputs;
  };
  CHECK(inputs_with(space.write("a[1].txt", "")).size() == 1);
  CHECK(inputs_with(space / "to be put back").size() == 1);
  CHECK(inputs_with("/dev/null").empty());
  CHECK(inputs_with(space.path()).empty());
  CHECK(inputs_with(space / "*").empty());
}

}  // namespace
}  // namespace mrscope::test
