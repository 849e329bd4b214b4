#include "core/base/local_time.hpp"

#include <fmt/format.h>

#include <ctime>

namespace mrscope {

std::string local_date_time(std::int64_t unix_milliseconds) {
  constexpr std::int64_t kEndOf9999 = 253'402'214'400'000;
  const std::time_t seconds = unix_milliseconds / 1000;
  std::tm time{};
  if (unix_milliseconds < 0 || unix_milliseconds > kEndOf9999 ||
      localtime_r(&seconds, &time) == nullptr) {
    return fmt::to_string(unix_milliseconds);
  }
  const std::int64_t milliseconds = unix_milliseconds % 1000;
  return fmt::format(
      "{}-{:02}-{:02}T{:02}:{:02}{}{}", time.tm_year + 1900, time.tm_mon + 1, time.tm_mday,
      time.tm_hour, time.tm_min,
      time.tm_sec != 0 || milliseconds != 0 ? fmt::format(":{:02}", time.tm_sec) : "",
      milliseconds != 0 ? fmt::format(".{:03}", milliseconds) : "");
}

}  // namespace mrscope
