#include "core/engine/sampler.hpp"

#include <random>

#include "core/input/line_reader.hpp"
#include "core/table/manifest.hpp"

namespace mrscope {
namespace {

constexpr std::int64_t kWindowBytes = 256;
constexpr std::int64_t kFewestWindows = 4000;
constexpr std::int64_t kMostWindows = 40'000;
/// A boundary need not be a whole key to fall between keys, so long text keys are cut to this.
constexpr std::size_t kLongestSampledText = 1000;

class Sampler final : RecordSink, LineRemarks {
 public:
  Sampler(const Job& job, const Settings& settings)
      : job_(job), mapper_(job.make_mapper()), batch_(*this), random_(settings.seed) {
    mapper_->attach({&settings, &counters_, &batch_, this});
    mapper_->setup();
  }

  /// Reads one window, at a random place, of every `stride` bytes.
  void sample(const InputFile& file, std::int64_t stride) {
    if (file.gzip || stride <= kWindowBytes) {
      // Gzip must be read from its start, and unpacks to some four times its size.
      read(file, 0, file.size, file.gzip ? 4 * stride / kWindowBytes : 1);
      return;
    }
    for (std::int64_t from = 0; from < file.size; from += stride) {
      const auto start = from + static_cast<std::int64_t>(random_() % stride);
      if (start < file.size) {
        read(file, start, kWindowBytes, 1);
      }
    }
  }

  std::vector<std::string> finish() {
    mapper_->cleanup();
    batch_.flush();
    return std::move(keys_);
  }

 private:
  void read(const InputFile& file, std::int64_t start, std::int64_t length, std::int64_t one_in) {
    LineReader reader(file, start, length);
    while (const std::optional<LineBlock> block = reader.next()) {
      block->each_line([&](Line line) {
        if (one_in <= 1 || random_() % one_in == 0) {
          mapper_->map(line.offset, line.text);
        }
      });
    }
  }

  void write(std::span<const Record> records) override {
    const bool may_cut = job_.map_output.key.is_text && !job_.sort_order;
    for (const Record& record : records) {
      keys_.emplace_back(record.key.substr(0, may_cut ? kLongestSampledText : Bytes::npos));
    }
  }
  // The real map will say these again.
  void reject(std::string_view /*reason*/) override {}
  void note(std::string_view /*message*/) override {}

  const Job& job_;
  std::unique_ptr<AnyMapper> mapper_;
  Counters counters_;
  RecordBatch batch_;
  std::mt19937_64 random_;
  std::vector<std::string> keys_;
};

}  // namespace

Partitioner make_partitioner(const Job& job, const Settings& settings,
                             std::span<const InputFile> files) {
  if (!job.partitions_by_range) {
    return {job, settings.reducers};
  }
  return {job, settings.reducers,
          settings.split_keys.empty() ? sample_boundaries(job, settings, files, settings.reducers)
                                      : parse_split_keys(settings.split_keys)};
}

std::vector<std::string> sample_boundaries(const Job& job, const Settings& settings,
                                           std::span<const InputFile> files, std::int64_t ranges) {
  if (ranges <= 1) {
    return {};
  }
  std::int64_t bytes = 0;
  for (const InputFile& file : files) {
    bytes += file.size;
  }
  const std::int64_t windows = std::clamp(50 * ranges, kFewestWindows, kMostWindows);
  Sampler sampler(job, settings);
  for (const InputFile& file : files) {
    sampler.sample(file, bytes / windows);
  }
  return choose_boundaries(sampler.finish(), ranges, job.sort_order);
}

}  // namespace mrscope
