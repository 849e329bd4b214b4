#include "gui/platform/child_process.hpp"

#include <csignal>
#include <reproc++/reproc.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace mrscope {

ChildProcess::ChildProcess(const std::vector<std::string>& command)
    : name_(fs::path(command.front()).filename()), process_(std::make_unique<reproc::process>()) {
  std::signal(SIGPIPE, SIG_IGN);  // a child that stops reading then fails the write
  const std::string log = folder_ / "stderr";
  reproc::options options;
  options.redirect.out.type = reproc::redirect::discard;
  options.redirect.err.path = log.c_str();
  options.stop = {{reproc::stop::terminate, reproc::milliseconds(3000)},
                  {reproc::stop::kill, reproc::infinite},
                  {}};
  if (const std::error_code problem = process_->start(command, options)) {
    throw Error("cannot start {}: {}. Install it, or build with `./run build`", name_,
                problem.message());
  }
}

ChildProcess::~ChildProcess() = default;

void ChildProcess::write(Bytes bytes) {
  while (!bytes.empty()) {
    const auto [written, problem] =
        process_->write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    if (problem && problem != std::errc::interrupted) {
      finish(std::atomic(false));
      throw Error("{} stopped reading its input", name_);
    }
    bytes.remove_prefix(problem ? 0 : written);
  }
}

void ChildProcess::finish(const std::atomic<bool>& cancel) {
  constexpr std::size_t kLongestMessage = 2000;
  process_->close(reproc::stream::in);
  while (!cancel) {
    const auto [status, problem] = process_->wait(reproc::milliseconds(50));
    if (!problem && status == 0) {
      return;
    }
    if (problem != std::errc::timed_out && problem != std::errc::interrupted) {
      throw Error("{} failed: {}", name_, trimmed(read_file(folder_ / "stderr", kLongestMessage)));
    }
  }
  throw Error("{} was interrupted", name_);
}

}  // namespace mrscope
