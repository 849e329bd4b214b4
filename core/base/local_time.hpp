#pragma once

#include <cstdint>
#include <string>

namespace mrscope {

/// "2021-12-16T10:43:05.123" in this computer's time zone. As in Java, zero milliseconds are left
/// out, and then zero seconds. A time outside the years 1970 to 9999 stays a number.
std::string local_date_time(std::int64_t unix_milliseconds);

}  // namespace mrscope
