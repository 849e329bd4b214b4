#pragma once

#include <span>

#include "core/job/job.hpp"

namespace mrscope {

Job wordcount();
Job wordcount_regex();
Job wordcount_lower();
Job movie_keys();
Job wordcount_table();
Job movie_load();
Job movie_bulkload();
Job max_temperature();
Job total_sort();

/// All of the above, each with its source.
std::span<const Job> built_in_jobs();

/// An unknown name is a Refusal that gives the nearest one.
const Job& find_job(std::string_view name);

/// The same job for real Hadoop, from java/. The conformance suite runs that very source. Empty for
/// a job that has none.
std::string java_twin_of(std::string_view name);

}  // namespace mrscope
