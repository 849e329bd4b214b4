// What a lesson can say about a run. Each fact is read from the trace when it is asked for, so a
// lesson holds no figure of its own. docs/writing-lessons.md lists them.
#pragma once

#include <variant>

#include "core/base/error.hpp"
#include "core/replay/replay.hpp"

namespace mrscope {

/// A number or a text. True and false are 1 and 0.
using Value = std::variant<double, std::string>;

Value figure(auto number) { return static_cast<double>(number); }

/// The run has no such thing as the lesson speaks of: no such key, task or step.
class Absent : public Error {
 public:
  using Error::Error;
};

/// A text that reads as a number counts as one. Any other is Absent.
double number_in(const Value& value);
/// A whole number has no point, and any other at most two places.
std::string text_of(const Value& value);

struct Fact {
  using Arguments = std::span<const Value>;

  std::string_view name;
  /// As the manual writes them, such as "map" or "key". One in brackets may be left out.
  std::string_view parameter;
  Value (*read)(const Replay&, Arguments);
};

/// `counter` is among them, and takes any counter's name.
std::span<const Fact> facts();

/// The lines of all part files, or the Puts, in order. Absent unless the trace is detailed.
std::vector<const event::Record*> output_records(const Replay& replay);

}  // namespace mrscope
