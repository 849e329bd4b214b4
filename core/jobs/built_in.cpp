#include "core/jobs/built_in.hpp"

#include <fmt/ranges.h>

#include "core/base/embedded.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace mrscope {
namespace {

using Files = std::vector<std::string_view>;

std::string joined(const Files& files) {
  std::string source;
  for (const std::string_view file : files) {
    source += embedded_file(fmt::format("core/jobs/{}", file));
  }
  return source;
}

Job with_source(Job job, const Files& files) {
  job.source = joined(files);
  return job;
}

}  // namespace

std::span<const Job> built_in_jobs() {
  static const std::vector<Job> jobs = {
      with_source(wordcount(), {"wordcount.cpp", "sum_reducer.hpp"}),
      with_source(wordcount_regex(), {"wordcount_regex.cpp", "sum_reducer.hpp"}),
      with_source(wordcount_lower(),
                  {"lower_case_mapper.hpp", "sum_reducer.hpp", "wordcount_lower.cpp"}),
      with_source(movie_keys(), {"movie_keys.cpp", "sum_reducer.hpp"}),
      with_source(wordcount_table(), {"lower_case_mapper.hpp", "wordcount_table.cpp"}),
      with_source(movie_load(), {"movie_load.cpp"}),
      with_source(movie_bulkload(), {"movie_load.cpp"}),
      with_source(max_temperature(), {"max_temperature.cpp"}),
      with_source(total_sort(), {"total_sort.cpp"}),
  };
  return jobs;
}

const Job& find_job(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Job& job : built_in_jobs()) {
    if (job.name == name) {
      return job;
    }
    names.emplace_back(job.name);
  }
  throw Refusal("there is no job \"{}\". Did you mean {}? The jobs are {}, and any .py file",
                shortened(name, 60), nearest_name(name, names), fmt::join(names, ", "));
}

std::string java_twin_of(std::string_view name) {
  static const std::map<std::string_view, Files> twins = {
      {"wordcount", {"java/WordCount.java", "java/SumReducer.java"}},
      {"wordcount-regex", {"java/WordCountRegex.java", "java/SumReducer.java"}},
      {"wordcount-lower", {"java/WordCountLower.java", "java/SumReducer.java"}},
      {"movie-keys", {"java/MovieKeys.java", "java/SumReducer.java", "java/Rating.java"}},
      {"wordcount-table",
       {"java/WordCountTable.java", "java/PutReducer.java", "java/WordCountLower.java"}},
      {"movie-load", {"java/MovieLoad.java", "java/PutReducer.java", "java/Rating.java"}},
      {"max-temperature", {"java/MaxTemperature.java"}},
      {"total-sort", {"java/TotalSort.java"}},
  };
  const auto found = twins.find(name);
  return found != twins.end() ? joined(found->second) : "";
}

}  // namespace mrscope
