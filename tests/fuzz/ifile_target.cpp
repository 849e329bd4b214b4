// The input is a byte of choices, the number of records, and a segment without its checksum.
#include "core/jobs/built_in.hpp"
#include "core/shuffle/ifile.hpp"
#include "core/table/hfile_format.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

enum Choice : std::uint8_t { kTextKey = 1, kTextValue = 2, kInMemory = 4, kAcrossBlocks = 0xf8 };

using Runs = std::vector<std::tuple<std::string, std::string, std::int64_t>>;

Runs copy_runs(IFileReader& reader, IFileWriter* writer) {
  Runs runs;
  for (Run run; reader.next(run);) {
    runs.emplace_back(run.key, run.value, run.copies);
    if (writer != nullptr) {
      writer->write(run);
    }
  }
  return runs;
}

void read(Bytes input) {
  std::string bytes(input);
  bytes.resize(std::max<std::size_t>(bytes.size(), 2));
  const auto choices = static_cast<std::uint8_t>(bytes[0]);
  Segment segment{.records = static_cast<std::uint8_t>(bytes[1])};
  bytes.erase(0, 2);
  if ((choices & kAcrossBlocks) == kAcrossBlocks) {  // a first record that ends near 64 KiB
    bytes = std::string("\x8e\xff\xf0\0", 4) + std::string(0xfff0, 'k') + bytes;
    ++segment.records;
  }
  const File file = File::open(scratch_file("spill", bytes + hfile::big_endian(crc32(bytes))));
  segment.stored_bytes = file.size();

  static Job job = find_job("wordcount");
  job.map_output.key.is_text = (choices & kTextKey) != 0;
  job.map_output.value.is_text = (choices & kTextValue) != 0;
  static const Settings settings;
  static const Partitioner partitioner(job, 1);
  Counters counters;
  Recorder recorder(nullptr, {});
  const std::atomic<bool> stop = false;
  std::atomic<float> progress = 0;
  const TaskScope scope{{}, job, settings, partitioner, {}, counters, recorder, {}, stop, progress};

  IFileReader reader(file, segment, scope);
  if ((choices & kInMemory) != 0) {
    reader.load();
  }
  IFileWriter writer(scratch_file("merged"), scope);
  const Runs runs = copy_runs(reader, &writer);
  const Segment merged = writer.end_segment();
  IFileReader again(writer.file(), merged, scope);
  expect(merged.records == segment.records, "a segment gives as many records as its index says");
  expect(copy_runs(again, nullptr) == runs, "what was written reads back the same");
}

Seeds seeds() {
  using namespace std::string_literals;
  const std::string segment = "\2\4\1a\0\0\0\1\xfe\3\3\4\2to\0\0\0\1\xff\xff"s;
  return {"\1\4" + segment, "\5\4" + segment, "\xf9\4" + segment, "\0\0\xff\xff"s};
}

}  // namespace

const Target kIFile{"ifile", read, seeds};

}  // namespace mrscope::fuzz
