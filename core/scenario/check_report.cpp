// What a check's results come to: JUnit XML, and each submission's marks.
#include <fmt/ranges.h>

#include <pugixml.hpp>
#include <ranges>
#include <sstream>

#include "core/base/text.hpp"
#include "core/scenario/check.hpp"

namespace mrscope {

std::string junit_xml(std::span<const CheckResult> results) {
  using enum CheckResult::Verdict;
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = "mrscope check";
  suite.append_attribute("tests") = results.size();
  suite.append_attribute("failures") = std::ranges::count(results, kFailed, &CheckResult::verdict);
  suite.append_attribute("errors") = std::ranges::count(results, kInvalid, &CheckResult::verdict);
  for (const CheckResult& result : results) {
    // printable() keeps out the control characters that XML cannot hold in any form.
    const std::string path = printable(result.path.native());
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") =
        (result.submission.empty() ? path : printable(result.submission.native())).c_str();
    test.append_attribute("name") = (result.title.empty() ? path : printable(result.title)).c_str();
    test.append_attribute("time") =
        fmt::format("{:.3f}", static_cast<double>(result.duration) / 1e9).c_str();
    if (result.verdict != kPassed) {
      pugi::xml_node failure = test.append_child(result.verdict == kFailed ? "failure" : "error");
      failure.append_attribute("message") = printable(result.problems.front()).c_str();
      failure.text() = printable_lines(fmt::to_string(fmt::join(result.problems, "\n"))).c_str();
    }
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

std::string marks_table(std::span<const CheckResult> results) {
  const auto is_of_one = [](const CheckResult& a, const CheckResult& b) {
    return a.submission == b.submission;
  };
  std::string table;
  for (const auto checks : results | std::views::chunk_by(is_of_one)) {
    const std::string all = fmt::to_string(checks.size());
    table += fmt::format(
        "{:>{}} of {}  {}\n",
        std::ranges::count(checks, CheckResult::Verdict::kPassed, &CheckResult::verdict),
        all.size(), all, printable(checks.front().submission.native()));
  }
  return table;
}

}  // namespace mrscope
