#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/scenario/scenario_run.hpp"

namespace mrscope {

/// A run's output lines, without what may rightly differ between two runs: their order, and the
/// rounding of floating-point numbers.
class Answer {
 public:
  explicit Answer(std::vector<std::string> lines, std::string error = "");
  static Answer of(const ScenarioRun& run);

  /// Why the run failed. Empty if it did not.
  const std::string& error() const { return error_; }
  /// The lines of this answer that the other lacks.
  std::vector<std::string> lines_not_in(const Answer& other) const;
  bool agrees_with(const Answer& other) const;

 private:
  struct Number {
    double value;
    std::string text;
  };
  struct Line {
    explicit Line(std::string whole);
    std::string text;
    /// The text with a mark in place of each number.
    std::string shape;
    std::vector<Number> numbers;
  };

  static bool comes_before(const Line& a, const Line& b);
  static bool is_alike(const Line& a, const Line& b);

  std::vector<Line> lines_;
  std::string error_;
};

}  // namespace mrscope
