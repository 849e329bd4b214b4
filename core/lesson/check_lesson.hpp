#pragma once

#include "core/scenario/check.hpp"

namespace mrscope {

/// As check_scenario. Of a lesson it also runs every variant, and verifies that each stop exists,
/// each blank can be filled in each language, each claim holds, each question has one answer, and
/// each goal is met by its solution and not before.
CheckResult check_lesson_or_scenario(const fs::path& path, CheckOptions options = {});

}  // namespace mrscope
