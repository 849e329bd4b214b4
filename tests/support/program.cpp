#include "tests/support/program.hpp"

#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>

namespace mrscope::test {

Program::Program(const fs::path& folder, const Arguments& arguments, const std::string& prelude)
    : process_(std::make_unique<reproc::process>()) {
  Arguments words{"/bin/sh", "-c", prelude + R"(; exec "$0" "$@")", MRSCOPE_BIN_DIR "/mrscope"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  reproc::options options;
  options.working_directory = folder.c_str();
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  REQUIRE(!process_->start(words, options));
}

Program::~Program() = default;

void Program::send(int signal) { REQUIRE(kill(process_->pid().first, signal) == 0); }

Ended Program::wait() {
  Ended ended;
  REQUIRE(
      !reproc::drain(*process_, reproc::sink::string(ended.out), reproc::sink::string(ended.err)));
  ended.status = process_->wait(reproc::infinite).first;
  return ended;
}

}  // namespace mrscope::test
