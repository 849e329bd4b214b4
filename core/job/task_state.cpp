#include "core/job/task_state.hpp"

#include <fmt/format.h>

#include "core/base/bytes.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace mrscope {
namespace {

constexpr std::size_t kKeptAtEachEnd = 32 * kKiB;

}  // namespace

void TaskLog::append(std::string_view text) {
  bytes_ += std::ssize(text);
  const std::string_view first = text.substr(0, kKeptAtEachEnd - start_.size());
  start_ += first;
  end_ += text.substr(first.size());
  if (end_.size() > 2 * kKeptAtEachEnd) {
    end_.erase(0, end_.size() - kKeptAtEachEnd);
  }
}

std::string TaskLog::text() const {
  const std::string end = end_.substr(end_.size() - std::min(end_.size(), kKeptAtEachEnd));
  const std::int64_t lost = bytes_ - std::ssize(start_) - std::ssize(end);
  return valid_utf8(start_ + (lost > 0 ? fmt::format("\n[{} left out]\n", format_size(lost)) : "") +
                    end);
}

}  // namespace mrscope
