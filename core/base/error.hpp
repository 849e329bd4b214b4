#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace mrscope {

/// A problem that the user can act on. Its message says what happened, where, and what to do.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Wrong usage, or input that is not accepted. The command exits with 2 for these, else with 1.
class Refusal : public Error {
 public:
  using Error::Error;
};

}  // namespace mrscope
