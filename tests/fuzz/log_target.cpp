// A table as a crash leaves it. The input is pieces with "|||" between them: the manifest, the
// log's records, and the log's torn end. All but the last get their checksums here.
#include <ranges>

#include "core/job/put.hpp"
#include "core/table/table.hpp"
#include "core/trace/codec.hpp"
#include "tests/fuzz/targets.hpp"

namespace mrscope::fuzz {
namespace {

using hfile::big_endian;
using hfile::checksum_of;

constexpr Bytes kBetween = "|||";

void read(Bytes input) {
  auto pieces = input | std::views::split(kBetween) | std::ranges::to<std::vector<std::string>>();
  pieces.resize(std::max<std::size_t>(pieces.size(), 2));
  std::string log;
  for (const std::string& record : std::span(pieces).subspan(1, pieces.size() - 2)) {
    const std::string length = big_endian(static_cast<std::uint32_t>(record.size()));
    log += length + big_endian(checksum_of(length)) + record + big_endian(checksum_of(record));
  }
  scratch_file("table/logs/000001", log + pieces.back());
  Table table(
      scratch_file("table/manifest", big_endian(checksum_of(pieces[0])) + pieces[0]).parent_path());
  table.scan({.versions = 2}, [](const Cell& cell) {
    expect(!cell.row.empty(), "every cell has a row");
    crc32(cell.value);
  });
}

Seeds seeds() {
  Manifest manifest = Manifest::create({{"cf", 2}, {"other"}}, {"m"});
  manifest.logs = {1};
  std::string seed = manifest.bytes().substr(sizeof(std::uint32_t)).append(kBetween);
  for (std::int64_t sequence = 0; const Bytes row : {"zebra", "ant", "zebra"}) {
    Buffer<char> record;
    Encoder(record).put(++sequence);
    Encoder(record).put(1000 + sequence);
    Encoder(record).put(row);
    record.append(Put().add("other", "q", "value").add("cf", "n", 1.5).bytes());
    seed.append(record.view()).append(kBetween);
  }
  return {seed, seed + std::string(9, '\0')};
}

}  // namespace

const Target kLog{"log", read, seeds};

}  // namespace mrscope::fuzz
