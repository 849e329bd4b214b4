// Arithmetic and comparisons over facts, such as `small.spills(0) > 2 * spills(0)`. A lesson's
// figures, answers and claims are all formulas.
#pragma once

#include "core/lesson/facts.hpp"

namespace mrscope {

/// The runs that a formula is worked out on.
struct Evidence {
  /// What a name with no run before it is about.
  const Replay& run;
  /// By the name of its variant.
  std::function<const Replay&(std::string_view)> other;
};

class Formula {
 public:
  /// What a formula may name, beside facts and counters.
  struct Scope {
    std::vector<std::string> runs;
    std::map<std::string, Formula, std::less<>> names;
  };

  /// A mistake is a Refusal.
  Formula(std::string_view text, const Scope& scope);

  const std::string& text() const { return text_; }

  // These throw Absent.
  Value value(const Evidence& evidence) const;
  double number(const Evidence& evidence) const { return number_in(value(evidence)); }
  bool holds(const Evidence& evidence) const { return number(evidence) != 0; }
  /// With the figures on both sides of a comparison, as in "spills > 2, which is 1 > 2".
  std::string worked_out(const Evidence& evidence) const;

 private:
  struct Term;
  class Parser;

  std::string text_;
  std::shared_ptr<const Term> term_;
};

}  // namespace mrscope
