// All that a job in a program of its own includes. docs/own-jobs.md has an example.
#pragma once

#include <source_location>

#include "core/job/job.hpp"
#include "core/job/tokens.hpp"

namespace mrscope {

/// A main() that takes IN... OUT and the flags of `mrscope run`. If the caller's source file is
/// still there, the trace keeps it for the window to show.
int job_main(int argc, const char* const* argv, Job job,
             std::source_location caller = std::source_location::current());

}  // namespace mrscope
