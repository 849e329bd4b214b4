#include "core/job/faults.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/job/limits.hpp"
#include "core/job/settings.hpp"

namespace mrscope {
namespace {

using enum Fault::Kind;
using enum Fault::Target;

/// Cuts the last `mark` and what follows off `text`, and returns what followed.
std::optional<std::string_view> take_after(char mark, std::string_view& text) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  return trimmed(std::exchange(text, trimmed(text.substr(0, at))).substr(at + 1));
}

/// Negative if it is no count.
std::int64_t count_in(std::string_view text) {
  const std::int64_t count = parse_number<std::int64_t>(text).value_or(-1);
  return count <= INT32_MAX ? count : -1;
}

bool read_target(std::string_view text, Fault& fault) {
  if (text.starts_with("node")) {
    text = trimmed(text.substr(text.starts_with("node:") ? 5 : 4));
  }
  std::string_view number = take_after(':', text).value_or("");
  if (number.empty()) {
    const std::optional<std::string_view> last = take_after('-', text);
    fault.first = count_in(text);
    fault.last = last ? count_in(*last) : fault.first;
    return fault.kind != kFail && fault.first >= 0 && fault.last >= fault.first;
  }
  fault.target = text == "map" ? kMap : kReduce;
  fault.times = take_after('x', number).transform(count_in).value_or(1);
  fault.attempt = take_after('.', number).transform(count_in);
  fault.first = fault.last = count_in(number);
  const bool may_repeat = fault.kind != kSlow && !fault.attempt && fault.when == Fault::When();
  return (text == "map" || text == "reduce" || text == "reducer") && fault.kind != kRestart &&
         fault.first >= 0 && fault.attempt.value_or(0) >= 0 && fault.times >= 1 &&
         fault.times <= (may_repeat ? limits::kAttempts : 1);
}

std::optional<Fault> parse_fault(Fault::Kind kind, std::string_view text) {
  Fault fault{.kind = kind};
  if (const std::optional<std::string_view> when = take_after('@', text)) {
    if (const std::optional<Stage> stage = enumerator_named<Stage>(*when)) {
      fault.when = *stage;
    } else if (count_in(*when) >= 0) {
      fault.when = count_in(*when);
    } else {
      return std::nullopt;
    }
  }
  if (kind == kSlow) {
    std::string_view factor = take_after(':', text).value_or("");
    factor.remove_suffix(factor.ends_with('x') ? 1 : 0);
    fault.factor = parse_number<double>(factor).value_or(0);
  }
  const bool is_valid = fault.factor >= 1 && fault.factor <= limits::kSlowestFactor &&
                        read_target(text, fault) &&
                        (fault.target != kNode || kind == kSlow || fault.when != Fault::When());
  return is_valid ? std::optional(fault) : std::nullopt;
}

}  // namespace

std::string Fault::text() const {
  std::string text = target == kNode ? "" : target == kMap ? "map:" : "reduce:";
  text += last > first ? fmt::format("{}-{}", first, last) : fmt::to_string(first);
  text += attempt ? fmt::format(".{}", *attempt) : times > 1 ? fmt::format("x{}", times) : "";
  text += kind == kSlow ? fmt::format(":{}", factor) : "";
  if (const auto* const stage = std::get_if<Stage>(&when)) {
    text += fmt::format("@{}", name_of(*stage));
  } else if (const auto* const heartbeat = std::get_if<std::int64_t>(&when)) {
    text += fmt::format("@{}", *heartbeat);
  }
  return text;
}

std::optional<std::vector<Fault>> parse_faults(Fault::Kind kind, std::string_view list) {
  std::string lowered;
  to_lower_case(list, lowered);
  std::vector<Fault> faults;
  for (const auto piece : lowered | std::views::split(',')) {
    if (const std::string_view text = trimmed(std::string_view(piece)); !text.empty()) {
      const std::optional<Fault> fault = parse_fault(kind, text);
      if (!fault) {
        return std::nullopt;
      }
      faults.push_back(*fault);
    }
  }
  return faults;
}

std::string fault_list(const std::vector<Fault>& faults) {
  return fmt::to_string(fmt::join(faults | std::views::transform(&Fault::text), ","));
}

std::string_view fault_examples(Fault::Kind kind) {
  switch (kind) {
    case kFail:
      return "a task such as map:2 or reduce:0, or map:2x3 for three of its attempts";
    case kSlow:
      return "a node and a factor from 1 to 100, such as 1:4";
    case kKill:
    case kRestart:
      break;
  }
  return "a node and a moment, such as 1@shuffle. The moment is the number of a heartbeat, or "
         "split, map, spill, merge, shuffle, reduce or commit";
}

std::vector<Fault> faults_in(const Settings& settings) {
  std::vector<Fault> faults;
  for (const Fault::Kind kind : {kFail, kSlow, kKill, kRestart}) {
    faults.append_range(parse_faults(kind, find_option(name_of(kind))->show(settings)).value());
  }
  return faults;
}

}  // namespace mrscope
