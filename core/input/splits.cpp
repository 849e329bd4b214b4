#include "core/input/splits.hpp"

#include <algorithm>
#include <queue>

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/job/limits.hpp"

namespace mrscope {
namespace {

/// FileInputFormat.getSplits
std::vector<Split> by_hadoop_rule(std::span<const InputFile> files, const Settings& settings) {
  // The last split may be a tenth larger, rather than leave a sliver for a map of its own.
  constexpr double kSlop = 1.1;
  const std::int64_t size = split_size(settings);
  std::vector<Split> splits;
  for (std::size_t file = 0; file < files.size(); ++file) {
    std::int64_t start = 0;
    const auto left = [&] { return files[file].size - start; };
    for (; !files[file].gzip && static_cast<double>(left()) / static_cast<double>(size) > kSlop &&
           splits.size() <= limits::kMaps;
         start += size) {
      splits.push_back({file, start, size});
    }
    splits.push_back({file, start, left()});
    if (splits.size() > limits::kMaps) {
      throw Refusal("splits of {} would pass the limit of {} maps. Use larger splits, or --mappers",
                    format_size(size), format_count(limits::kMaps));
    }
  }
  return splits;
}

/// How many splits each file gets: one, and then the file whose splits are largest gets another.
std::vector<std::int64_t> share_out(std::span<const InputFile> files, std::int64_t mappers) {
  if (mappers < std::ssize(files)) {
    throw Refusal("{} cannot read {}: a split never spans two files. Use --mappers {} or more",
                  counted(mappers, "mapper"), counted(std::ssize(files), "file"), files.size());
  }
  std::vector<std::int64_t> shares(files.size(), 1);
  std::priority_queue<std::pair<double, std::int64_t>> largest;
  const auto offer = [&](std::int64_t file) {
    if (!files[file].gzip && shares[file] < files[file].size) {
      largest.emplace(static_cast<double>(files[file].size) / static_cast<double>(shares[file]),
                      -file);
    }
  };
  for (std::int64_t file = 0; file < std::ssize(files); ++file) {
    offer(file);
  }
  for (std::int64_t given = std::ssize(files); given < mappers; ++given) {
    if (largest.empty()) {
      const auto gzip = std::ranges::find(files, true, &InputFile::gzip);
      throw Refusal("the input cannot be cut into {}: {}. Use --mappers {}{}",
                    counted(mappers, "split"),
                    gzip != files.end() ? gzip->name + " is gzip, which cannot be split"
                                        : "it has fewer bytes than that",
                    given, given > std::ssize(files) ? " or fewer" : "");
    }
    const std::int64_t file = -largest.top().second;
    largest.pop();
    ++shares[file];
    offer(file);
  }
  return shares;
}

std::vector<Split> exactly(std::span<const InputFile> files, std::int64_t mappers) {
  const std::vector<std::int64_t> shares = share_out(files, mappers);
  std::vector<Split> splits;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const auto [length, longer] = std::div(files[file].size, shares[file]);
    for (std::int64_t piece = 0; piece < shares[file]; ++piece) {
      splits.push_back(
          {file, (piece * length) + std::min(piece, longer), length + (piece < longer ? 1 : 0)});
    }
  }
  return splits;
}

}  // namespace

std::int64_t split_size(const Settings& settings) {
  return std::max(settings.split_min_bytes,
                  std::min(settings.split_max_bytes, settings.block_bytes));
}

std::vector<Split> plan_splits(std::span<const InputFile> files, const Settings& settings) {
  std::vector<Split> splits = settings.mappers > 0 && !files.empty()
                                  ? exactly(files, settings.mappers)
                                  : by_hadoop_rule(files, settings);
  std::ranges::stable_sort(splits, std::greater(), &Split::length);
  return splits;
}

}  // namespace mrscope
